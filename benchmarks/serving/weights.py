"""The GGUF files that llama.cpp and Ollama read, written from a model's safetensors."""

import json
from contextlib import closing
from pathlib import Path

import gguf
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

_SEEING = ("model.vision_model.", "model.connector.")


def convert(model, revision, folder, kind="F16"):
    """Writes a Llama or SmolVLM model into the folder. Returns the text model's file, and then any projector's."""
    source = Path(snapshot_download(model, revision=revision, allow_patterns=["*.json", "*.safetensors"]))
    tensors = load_file(source / "model.safetensors")
    seeing = {name: tensors.pop(name) for name in list(tensors) if name.startswith(_SEEING)}
    _write_text(source, tensors, folder / "model.gguf", kind)
    if not seeing:
        return [folder / "model.gguf"]
    _write_projector(source, seeing, folder / "mmproj.gguf")
    return [folder / "model.gguf", folder / "mmproj.gguf"]


def _write_text(source, tensors, target, kind):
    config, tokenizer, chat = _read(source, "config", "tokenizer", "tokenizer_config")
    config = config.get("text_config", config)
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
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | special
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(vocabulary[chat["bos_token"]])
    writer.add_eos_token_id(vocabulary[chat["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])
    rotated = {}
    for name, tensor in tensors.items():
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring pairs, not halves.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).transpose(1, 2).reshape(tensor.shape)
        rotated[name.replace("text_model.", "")] = tensor
    _finish(writer, rotated, gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]), kind)


def _write_projector(source, tensors, target):
    config, pixels = _read(source, "config", "preprocessor_config")
    vision = config["vision_config"]
    # The config leaves out the depth and the inner width, which the weights show.
    widths = [len(tensor) for name, tensor in tensors.items() if name.endswith("fc1.bias")]
    writer = gguf.GGUFWriter(target, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_block_count(len(widths))
    writer.add_vision_feed_forward_length(widths[0])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision.get("layer_norm_eps", 1e-6))
    writer.add_vision_use_gelu(True)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    # With no preproc_image_size, llama.cpp encodes only the whole picture: 64 tokens. Any size adds tiles to that.
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_image_mean(pixels["image_mean"])
    writer.add_vision_image_std(pixels["image_std"])
    _finish(writer, tensors, gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, len(widths)), "F16")


def _finish(writer, tensors, names, kind):
    with closing(writer):
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{kind}"])
        for name, tensor in tensors.items():
            # Only the matrices of linear layers and token embeddings are shrunk: other operations expect float32.
            stored = gguf.GGMLQuantizationType[kind if tensor.ndim == 2 and "position" not in name else "F32"]
            values = gguf.quantize(tensor.float().numpy(), stored)
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), values, raw_dtype=stored)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def _read(source, *names):
    return [json.loads((source / f"{name}.json").read_bytes()) for name in names]
