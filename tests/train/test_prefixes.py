import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM

from seenit.models.conversation import Template
from seenit.models.prefixes import Tree, log_probabilities, share_prefixes
from seenit.models.talker import Sampler
from tests import tiny

# So few tokens that sequences often share a start, or are the start of another.
SEQUENCES = st.lists(st.lists(st.integers(5, 7), min_size=2, max_size=7), min_size=1, max_size=5)


@pytest.fixture(scope="module", params=["llama", "qwen3"])
def pair(request, tmp_path_factory):
    folder = tiny.chat_model(tmp_path_factory.mktemp("model"), request.param)
    plain, sharing = (AutoModelForCausalLM.from_pretrained(folder) for _ in range(2))
    assert share_prefixes(sharing)
    return plain, sharing


@given(sequences=SEQUENCES, random=st.randoms(use_true_random=False))
def test_scores_and_gradients_are_those_of_each_sequence_alone(pair, sequences, random):
    plain, sharing = pair
    tokens, present, scored = torch.zeros(3, len(sequences), 10, dtype=torch.long)
    expected = torch.zeros(tokens.shape)
    for row, sequence in enumerate(sequences):
        left = random.randrange(3)
        tokens[row, left : left + len(sequence)], present[row, left : left + len(sequence)] = torch.tensor(sequence), 1
        logs = (plain(torch.tensor([sequence])).logits[0] / 0.7).log_softmax(-1)
        for place in random.sample(range(1, len(sequence)), random.randint(row == 0, len(sequence) - 1)):
            scored[row, left + place], expected[row, left + place] = 1, logs[place - 1, sequence[place]]
    got, _ = log_probabilities(sharing, tokens, present, scored, temperature=0.7)
    torch.testing.assert_close(got, expected, atol=1e-4, rtol=1e-4)
    gradients = [
        torch.autograd.grad(logs.sum(), list(m.parameters())) for logs, m in ((got, sharing), (expected, plain))
    ]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


@given(first=SEQUENCES, later=SEQUENCES)
def test_replies_are_those_of_plain_generation_also_on_what_was_kept(pair, first, later):
    plain, sharing = (Sampler(model, end=9, most_tokens=3) for model in pair)
    assert [sharing(first), sharing(later)] == [plain(first), plain(later)]


def test_a_shared_start_is_read_once(pair):
    tree = Tree(pair[1], keep=False)
    tree.logits([[1, 2, 3, 4], [1, 2, 3, 5], [1, 2, 3, 4]], [[3]] * 3)
    assert tree.size == 5


def test_sampling_follows_the_models_chances(pair):
    torch.manual_seed(0)
    chances = (pair[0](torch.tensor([[1, 2]])).logits[0, -1] / 0.3).softmax(-1)
    replies = Sampler(pair[1], end=9, most_tokens=1, temperature=0.3)([[1, 2]] * 4000)
    drawn = torch.tensor([reply.tokens[0] for reply in replies])
    torch.testing.assert_close(torch.tensor([reply.logs[0] for reply in replies]).exp(), chances[drawn])
    assert chances.max() > 0.1
    torch.testing.assert_close(drawn.bincount(minlength=len(chances)) / 4000, chances, atol=0.03, rtol=0)


def test_a_conversation_is_its_chat_template_and_only_replies_count_as_written():
    template = Template(words := tiny.tokenizer())
    turns = ("system", "Be brief."), ("user", "Who?"), ("assistant", "search: who"), ("user", "Nora did.")
    messages = [{"role": role, "content": text} for role, text in turns]
    tokens, written = template.tokens(messages)
    assert words.decode(tokens) == words.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    assert words.decode([token for token, own in zip(tokens, written, strict=True) if own]) == "search: who<|im_end|>"
    cut_off, written = template.tokens(messages, [template.reply("search: who")[:-1]])
    assert cut_off == tokens and sum(written) == len("search: who")
