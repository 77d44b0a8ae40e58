"""Random models of a few thousand weights, in the architectures that are trained, with a token for each byte."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

TEXT = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 16384,
}
ENCODER = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}


def tokenizer(marks=None, **special):
    """`marks` is how the chat template writes each kind of medium."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    bytewise = Tokenizer(models.BPE({byte: number for number, byte in enumerate(alphabet)}, []))
    bytewise.pre_tokenizer, bytewise.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    made = transformers.PreTrainedTokenizerFast(
        tokenizer_object=bytewise,
        bos_token="<|im_start|>",
        eos_token="<|im_end|>",
        pad_token="<|endoftext|>",
        extra_special_tokens=special,
    )
    made.chat_template = (
        "{% for turn in messages %}<|im_start|>{{ turn.role + '\n' }}"
        "{% if turn.content is string %}{{ turn.content }}{% else %}"
        f"{{% for part in turn.content %}}{{{{ part.text or {marks or {}}[part.type] }}}}{{% endfor %}}"
        "{% endif %}{{ '<|im_end|>\n' }}{% endfor %}"
        "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
    )
    return made


def chat_model(folder, kind="llama"):
    words = tokenizer()
    config = transformers.AutoConfig.for_model(
        kind, **TEXT, head_dim=8, vocab_size=len(words), eos_token_id=words.eos_token_id, initializer_range=0.2
    )
    return _saved(folder, lambda: transformers.AutoModelForCausalLM.from_config(config), words)


def vision_model(folder):
    words = tokenizer(
        {"image": "<image>"},
        image_token="<image>",
        fake_image_token="<fake_token_around_image>",
        global_image_token="<global-img>",
    )
    config = transformers.SmolVLMConfig(
        text_config={"model_type": "llama", **TEXT, "vocab_size": len(words), "pad_token_id": words.pad_token_id},
        vision_config={**ENCODER, "image_size": 32, "patch_size": 8},
        image_token_id=words.image_token_id,
        pad_token_id=words.pad_token_id,
    )
    return _saved(folder, lambda: transformers.SmolVLMForConditionalGeneration(config), words)


def omni_model(folder):
    """Saved whole, with its thinker inside, as the published one is."""
    words = tokenizer(
        {
            "image": "<|vision_bos|><|IMAGE|><|vision_eos|>",
            "video": "<|vision_bos|><|VIDEO|><|vision_eos|>",
            "audio": "<|audio_bos|><|AUDIO|><|audio_eos|>",
        },
        **{f"{kind}_token": f"<|{kind.upper()}|>" for kind in ("image", "video", "audio")},
        **{f"{kind}_{end}_token": f"<|{kind}_{end}|>" for kind in ("vision", "audio") for end in ("bos", "eos")},
    )
    processor = transformers.Qwen2_5OmniProcessor(
        transformers.Qwen2VLImageProcessor(),
        transformers.Qwen2VLVideoProcessor(),
        transformers.WhisperFeatureExtractor(feature_size=128, chunk_length=300),
        words,
        words.chat_template,
    )
    rope = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": [2, 1, 1]}
    sight = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "fullatt_block_indexes": [0]}
    hearing = {"d_model": 16, "encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 16}
    thinker = {
        "text_config": {**TEXT, "vocab_size": len(words), "rope_parameters": rope},
        "vision_config": sight | {"out_hidden_size": TEXT["hidden_size"]},
        "audio_config": hearing | {"output_dim": TEXT["hidden_size"]},
        **{f"{kind}_token_index": getattr(words, f"{kind}_token_id") for kind in ("image", "video", "audio")},
        **{
            f"{kind}_{end}_token_id": getattr(words, f"{kind}_{mark}_token_id")
            for kind in ("vision", "audio")
            for end, mark in (("start", "bos"), ("end", "eos"))
        },
    }
    config = transformers.Qwen2_5OmniConfig(thinker_config=thinker, enable_audio_output=False)
    return _saved(folder, lambda: transformers.Qwen2_5OmniForConditionalGeneration(config), processor)


def _saved(folder, make, beside):
    torch.manual_seed(0)
    make().save_pretrained(folder)
    beside.save_pretrained(folder)
    return folder
