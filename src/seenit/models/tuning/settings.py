"""What a recipe says of one stage of training."""

from pydantic import BaseModel, ConfigDict, Field, JsonValue


class Stage(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    learning_rate: float = Field(gt=0)
    batch: int = Field(ge=1)
    """Examples, or for DAPO questions, to an update, over all devices."""
    at_once: int = Field(default=1, ge=1)
    """The most sequences that one device holds."""
    lora: int = Field(default=0, ge=0)
    """The adapters' rank. With 0 the weights themselves are trained."""
    save_every: int = Field(default=10, ge=1)
    share_prefixes: bool = True
    trainer: dict[str, JsonValue] = {}
    """Passed on to TRL's configuration."""


class Imitation(Stage):
    epochs: float = Field(default=1, gt=0)
    examples: int | None = Field(default=None, ge=1)
    """The most that are used."""


class Dapo(Stage):
    steps: int = Field(ge=1)
    updates: int = Field(default=1, ge=1)
    """So many steps share one round of sampling, each with a batch of its own."""
    group: int = Field(default=4, ge=2)
    temperature: float = Field(default=1, gt=0)
    most_draws: int = Field(default=10, ge=1)
    """Questions tried for each group that a step needs, before it goes on with fewer."""
