"""Writes a Llama or BERT model from a folder of safetensors weights as one GGUF file.

usage: convert.py FOLDER OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import numpy.typing as npt
from gguf.utility import LocalTensor, SafetensorsLocal

Json = dict[str, Any]
Weights = npt.NDArray[np.float32]


def describe_llama(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary(tokenizer))
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    # The published template has no place for tools.
    writer.add_chat_template(Path(__file__).with_name("tools.jinja").read_text())


def describe_bert(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    writer.add_token_list([word_piece(token) for token in vocabulary(tokenizer)])


def word_piece(token: str) -> str:
    """GGUF marks the pieces that start a word, where BERT marks the others."""
    if token.startswith("[") and token.endswith("]"):
        return token
    return token[2:] if token.startswith("##") else "\u2581" + token


def vocabulary(tokenizer: Json) -> list[str]:
    numbers: dict[str, int] = tokenizer["model"]["vocab"]
    return sorted(numbers, key=lambda token: numbers[token])


def load(tensor: LocalTensor) -> Weights:
    kind = gguf.GGMLQuantizationType[tensor.dtype]
    values = gguf.dequantize(tensor.mmap_bytes(), kind)
    return np.asarray(values, np.float32).reshape(tensor.shape)


def interleave(weights: Weights, heads: int) -> Weights:
    """Puts side by side the rows that rotary encoding turns together."""
    halves = weights.reshape(heads, 2, -1, weights.shape[-1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def convert(folder: Path, output: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    architecture = config["model_type"]
    writer = gguf.GGUFWriter(output, architecture)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    describe = {"llama": describe_llama, "bert": describe_bert}[architecture]
    describe(writer, config, tokenizer)
    types = [gguf.TokenType.NORMAL] * len(vocabulary(tokenizer))
    for added in tokenizer["added_tokens"]:
        types[added["id"]] = gguf.TokenType.CONTROL
    writer.add_token_types(types)

    layers = config["num_hidden_layers"]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[architecture.upper()], layers)
    with SafetensorsLocal(folder / "model.safetensors") as tensors:
        for source, tensor in tensors.items():
            name = names.get_name(source, try_suffixes=(".weight", ".bias"))
            if name is None or source.startswith("pooler."):
                continue
            weights = load(tensor)
            if source.endswith("q_proj.weight"):
                weights = interleave(weights, config["num_attention_heads"])
            elif source.endswith("k_proj.weight"):
                weights = interleave(weights, config["num_key_value_heads"])
            halved = weights.ndim == 2 and architecture == "llama"
            writer.add_tensor(name, weights.astype(np.float16) if halved else weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
