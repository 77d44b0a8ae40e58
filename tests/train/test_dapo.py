import math
from itertools import count

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM

from seenit.models.tuning.dapo import DapoTrainer
from seenit.models.tuning.exploring import Rollout
from seenit.models.tuning.settings import Dapo
from seenit.models.tuning.stage import Job
from seenit.progress import Progress
from seenit.train.sampling import mixed_groups

PROMPT, FOUND = [1, 2, 3], [200, 201, 202]
# One is right and three are wrong. The first two search, and are shown FOUND.
GROUP = [
    Rollout([*PROMPT, 10, *FOUND, 11, 12], [0, 0, 0, 1, 0, 0, 0, 1, 1], [], 1.0),
    Rollout([*PROMPT, 10, *FOUND, 13], [0, 0, 0, 1, 0, 0, 0, 1], [], 0.0),
    Rollout([*PROMPT, 14], [0, 0, 0, 1], [], 0.0),
    Rollout([*PROMPT, 15, 16], [0, 0, 0, 1, 1], [], 0.0),
]
FILLER = [Rollout([*PROMPT, 20, 21], [0, 0, 0, 1, 1], [], 1.0, counts=False)] * 4
# The mean reward is 1/4 and its standard deviation 1/2.
ADVANTAGES = [1.5, -0.5, -0.5, -0.5]


@pytest.fixture(params=[True, False], ids=["shared prefixes", "TRL's own"])
def batch(request, chat_model, tmp_path):
    """A trainer, and the inputs that it makes of GROUP and FILLER."""
    stage = Dapo(learning_rate=1e-3, batch=2, at_once=8, steps=1, share_prefixes=request.param)
    job = Job("DAPO", chat_model, tmp_path, 0, "cpu", Progress())
    trainer = DapoTrainer(job, stage, 8, lambda explorer, groups: (GROUP + FILLER, {}))
    trainer.model.train()
    trainer.current_gradient_accumulation_steps = 1
    return trainer, trainer._generate_and_score_completions([{"prompt": ""} for _ in range(8)])


def logs_alone(model, rollout):
    """Of each token after the prompt."""
    logs = model(torch.tensor([rollout.tokens])).logits[0].log_softmax(-1)
    return torch.stack([logs[place - 1, rollout.tokens[place]] for place in range(len(PROMPT), len(rollout.tokens))])


def test_the_loss_is_clipped_unevenly_and_shared_among_all_generated_tokens(batch, chat_model):
    trainer, inputs = batch
    assert inputs["advantages"].tolist() == pytest.approx([*ADVANTAGES, 0, 0, 0, 0], abs=1e-3)
    # How much likelier each token has become. The nines are search results.
    ratios = [[1.5, 9, 9, 9, 1.25, 0.5], [0.5, 9, 9, 9, 0.9], [2.0], [1.0, 0.79]]
    plain, old = AutoModelForCausalLM.from_pretrained(chat_model), torch.zeros(inputs["completion_ids"].shape)
    for row, (rollout, each) in enumerate(zip(GROUP, ratios, strict=True)):
        old[row, : len(each)] = logs_alone(plain, rollout).detach() - torch.tensor(list(map(math.log, each)))
    gained = 1.5 * (1.28 + 1.25 + 0.5)
    lost = 0.5 * ((0.8 + 0.9) + 2.0 + (1.0 + 0.8))
    loss = trainer.compute_loss(trainer.model, inputs | {"old_per_token_logps": old})
    assert loss.item() == pytest.approx(-(gained - lost) / 8, abs=1e-3)
    assert trainer.beta == 0 and trainer.ref_model is None


def test_search_results_get_no_gradient(batch, chat_model):
    trainer, inputs = batch
    trainer.compute_loss(trainer.model, inputs).backward()

    def gradient(with_results):
        plain = AutoModelForCausalLM.from_pretrained(chat_model)
        for rollout, advantage in zip(GROUP, ADVANTAGES, strict=True):
            counted = torch.tensor(rollout.written[len(PROMPT) :]) | with_results
            (-advantage * (logs_alone(plain, rollout) * counted).sum() / 8).backward()
        return plain.lm_head.weight.grad

    got = trainer.model.lm_head.weight.grad
    torch.testing.assert_close(got, gradient(with_results=False), atol=1e-3, rtol=1e-3)
    assert (got - gradient(with_results=True))[FOUND].abs().max() > 0.1


def played(rewards_of):
    """A question is a number, and its rollouts hold it as their one token."""

    def play(questions):
        return [Rollout([q], [1], [], rewards_of(q)[place % 2]) for place, q in enumerate(questions)]

    return play


def test_groups_that_are_all_right_or_all_wrong_are_replaced():
    rewards = {0: (1, 1), 1: (0, 0), 2: (1, 0), 3: (1, 1), 4: (0, 0), 5: (0, 1)}
    rollouts, figures = mixed_groups(played(rewards.get), count(), wanted=2, size=2, most=20, anyone=bool)
    assert [(each.tokens[0], each.reward, each.counts) for each in rollouts] == [
        (2, 1, True),
        (2, 0, True),
        (5, 0, True),
        (5, 1, True),
    ]
    assert figures == {"reward": 0.5, "mixed": 2 / 6, "questions": 6}


@given(
    st.lists(st.tuples(st.booleans(), st.booleans()), min_size=30, max_size=30), st.integers(1, 5), st.integers(1, 6)
)
def test_a_batch_is_always_full_and_only_mixed_groups_count(rewards, wanted, draws):
    rollouts, figures = mixed_groups(played(rewards.__getitem__), count(), wanted, 2, wanted * draws, bool)
    mixed = [number for number in range(wanted * draws) if len(set(rewards[number])) == 2]
    assert len(rollouts) == 2 * wanted and figures["questions"] <= wanted * draws
    assert [each.tokens[0] for each in rollouts[::2] if each.counts] == mixed[:wanted]
