import dataclasses

import pytest
from trl import GRPOConfig, SFTConfig

from seenit import SetupError, UsageError
from seenit.control.tools import descriptions
from seenit.train.recipe import BUILT_IN, ControlRecipe, MemorizeRecipe, load_recipe


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_recipes_name_only_what_exists(name):
    memorize, control = load_recipe(name, "memorize", MemorizeRecipe), load_recipe(name, "control", ControlRecipe)
    for stage, kind in ((memorize.imitation, SFTConfig), (control.warm_start, SFTConfig), (control.dapo, GRPOConfig)):
        assert not stage or stage.trainer.keys() <= {field.name for field in dataclasses.fields(kind)}
    assert set(control.manner.tools) <= descriptions(looking=False).keys()


def test_the_papers_recipe_has_its_figures():
    imitation, control = (
        load_recipe("paper", "memorize", MemorizeRecipe).imitation,
        load_recipe("Paper", "control", ControlRecipe),
    )
    assert (imitation.epochs, imitation.learning_rate, imitation.batch) == (3, 1e-5, 16)
    assert (control.dapo.group, control.dapo.batch, control.dapo.learning_rate, control.rounds) == (4, 32, 1e-6, 5)


def test_a_file_changes_only_what_it_names(recipe):
    cpu = load_recipe("cpu", "control", ControlRecipe)
    own = load_recipe(recipe('[control]\nmodel = "a/b"\nwarm_start = false\ndapo.steps = 3'), "control", ControlRecipe)
    assert (own.model, own.revision, own.warm_start) == ("a/b", None, None)
    assert own.dapo == cpu.dapo.model_copy(update={"steps": 3})


@pytest.mark.parametrize(
    ("text", "told"),
    [("[control]\ndapo.stepz = 3", "dapo.stepz"), ("[contrl]", "contrl is neither"), ("[control", "not valid TOML")],
)
def test_a_fault_is_named(recipe, text, told):
    with pytest.raises(SetupError, match=told):
        load_recipe(recipe(text), "control", ControlRecipe)
    with pytest.raises(UsageError, match="cpu, gpu, paper"):
        load_recipe("tpu", "control", ControlRecipe)
