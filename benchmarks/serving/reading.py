"""The models for `answers`, on CTranslate2.

Shown the text protocol as it is, both copy its format or the knowledge back, and never answer. So the search is made
for them, and they are shown only what it found and the question.
"""

import json
import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import ctranslate2
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

from seenit.models.catalogue import CHOICES
from seenit.models.hub import fetch
from seenit.models.runtime import THREADS
from seenit.progress import Progress

(_FLAN, *_) = CHOICES["facts"]
FLAN = _FLAN.model
SMOL, _SMOL_REVISION = "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674"
MOST_CHARACTERS, MOST_REPLY_TOKENS = 4000, 32
_OPTIONS = {"compute_type": "int8", "intra_threads": THREADS}
_PROMPT = "{knowledge}\n\nAnswer this question briefly, from the text above: {question}"
_CHAT = "<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n"


def flan():
    """A function from a chat request to its completion."""
    path = fetch(_FLAN, Progress())
    model = ctranslate2.Translator(str(path), **_OPTIONS)

    def write(tokens):
        options = {"beam_size": 1, "max_input_length": 0, "max_decoding_length": MOST_REPLY_TOKENS}
        return model.translate_batch([tokens], **options)[0].hypotheses[0]

    return partial(_complete, _tokenizer(path), "{}", write)


def smol(folder):
    if not (path := folder / _SMOL_REVISION).exists():
        from seenit.models.convert import convert

        source = snapshot_download(SMOL, revision=_SMOL_REVISION, allow_patterns=["*.json", "*.safetensors"])
        with TemporaryDirectory(dir=folder) as scratch:
            convert(Path(source), draft := Path(scratch, "model"))
            draft.rename(path)
    model = ctranslate2.Generator(str(path), **_OPTIONS)

    def write(tokens):
        return model.generate_batch([tokens], max_length=MOST_REPLY_TOKENS, include_prompt_in_result=False)[
            0
        ].sequences[0]

    return partial(_complete, _tokenizer(path), _CHAT, write)


def _tokenizer(path):
    tokenizer = Tokenizer.from_file(str(path / "tokenizer.json"))
    tokenizer.no_truncation()
    return tokenizer


def _complete(tokenizer, template, write, request):
    system, *turns = (message["content"] for message in request["messages"])
    question = system.partition("\nQuestion: ")[2]
    if len(turns) == 1:
        return _completion(f"Action: [Search]\nContent: {question}", 0, 0)
    found = json.loads(turns[2].partition("\n")[0].removeprefix("Searched knowledge: "))
    knowledge = "\n\n".join(map("\n".join, found.values()))[:MOST_CHARACTERS]
    # T5 has no token for an angle bracket.
    prompt = re.sub(r"<character_(\d+)>", r"Person \1", _PROMPT.format(knowledge=knowledge, question=question))
    read = tokenizer.encode(template.format(prompt)).ids
    written = write([tokenizer.id_to_token(token) for token in read])
    answer = tokenizer.decode([tokenizer.token_to_id(token) for token in written]).strip()
    return _completion(f"Action: [Answer]\nContent: {answer}", len(read), len(written))


def _completion(text, read, written):
    return {
        "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": written},
    }
