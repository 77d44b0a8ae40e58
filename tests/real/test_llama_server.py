"""The chat policy against a real llama.cpp server on loopback."""

import json
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import gguf
import pytest
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from seenit import Memory

pytestmark = pytest.mark.models

ROOT = Path(__file__).parents[2]
MODEL, REVISION = "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"


def write_gguf(source, target):
    config, tokenizer, chat = (
        json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(source / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring pairs, not halves.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).transpose(1, 2).reshape(tensor.shape)
        values = tensor.half() if tensor.ndim > 1 else tensor.float()
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), values.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def llama(tmp_path):
    program = shutil.which("llama-server") or shutil.which("llama-server", path=ROOT / ".venv/llama/bin")
    if not program:
        pytest.skip("llama-server is not installed; `make test` installs it where micromamba is")
    write_gguf(
        Path(snapshot_download(MODEL, revision=REVISION, allow_patterns=["*.json", "*.safetensors"])),
        tmp_path / "model.gguf",
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--temp", "0", "--ctx-size", "4096", "--n-predict", "80"]
    with (tmp_path / "llama.log").open("w") as log:
        process = subprocess.Popen([program, "--model", tmp_path / "model.gguf", *options], stdout=log, stderr=log)
    try:
        for _ in range(600):
            assert process.poll() is None, (tmp_path / "llama.log").read_text()
            with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()
        (tmp_path / "model.gguf").unlink()


def test_a_real_server_answers_from_the_memory(llama, tmp_path):
    (config := tmp_path / "seenit.toml").write_text(f'[models.answers]\nmodel = "smollm"\nurl = "{llama}"\n')
    with Memory(config=config) as memory:
        turns = [("Nora", "I put the spare key in the blue vase."), ("Ben", "My train leaves on Friday.")]
        memory.remember(({"speaker": speaker, "text": text} for speaker, text in turns), facts=False)
        answer = memory.ask("Where is the spare key?")
    assert "blue vase" in answer.answer
    assert answer.evidence[0].text == turns[0][1]
