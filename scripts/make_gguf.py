"""Downloads a small real model, and writes it in the format of llama.cpp for the tests.

Usage: make_gguf.py OUTPUT
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def read_json(name: str) -> Any:
    return json.loads(Path(hf_hub_download(MODEL, name)).read_text(encoding="utf-8"))


def tensors() -> Iterator[tuple[str, NDArray[np.float32]]]:
    """The weights, which are stored as the upper halves of 32-bit floats."""
    data = Path(hf_hub_download(MODEL, "model.safetensors")).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for name, about in json.loads(data[8:start]).items():
        if name != "__metadata__":
            first, end = about["data_offsets"]
            halves = np.frombuffer(data[start + first : start + end], dtype=np.uint16)
            yield (
                name,
                (halves.astype(np.uint32) << 16)
                .view(np.float32)
                .reshape(about["shape"]),
            )


def interleaved(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """llama.cpp rotates neighbouring rows of a head, where the original rotates its two halves."""
    return (
        weights.reshape(heads, 2, -1, weights.shape[1])
        .swapaxes(1, 2)
        .reshape(weights.shape)
    )


def add_vocabulary(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    tokenizer = read_json("tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [kinds.CONTROL if it in special else kinds.NORMAL for it in tokens]
    )
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges(
        [it if isinstance(it, str) else " ".join(it) for it in merges]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])


def main(output: str) -> None:
    config = read_json("config.json")
    heads = {
        "q_proj": config["num_attention_heads"],
        "k_proj": config["num_key_value_heads"],
    }
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_vocabulary(writer, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in tensors():
        part = name.split(".")[-2]
        ordered = interleaved(weights, heads[part]) if part in heads else weights
        stored = ordered.astype(np.float16) if ordered.ndim == 2 else ordered
        writer.add_tensor(
            names.get_name(name, try_suffixes=(".weight",)) or name, stored
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(sys.argv[1])
