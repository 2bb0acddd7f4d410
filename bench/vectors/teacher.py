"""A sentence embedding model's view of single words, which training starts from."""

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"  # Apache-2.0
BATCH = 256

Matrix = NDArray[np.float32]


def embed(texts: list[str]) -> Matrix:
    """One unit vector for each text."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options
    )
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokens = [tokenizer.encode(text).ids for text in texts]
    # Texts of one length share a batch, so nothing is padded.
    by_length: dict[int, list[int]] = {}
    for row, ids in enumerate(tokens):
        by_length.setdefault(len(ids), []).append(row)

    vectors = np.zeros((len(texts), 384), np.float32)
    for rows in by_length.values():
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            inputs = np.array([tokens[row] for row in batch], np.int64)
            feed = {
                "input_ids": inputs,
                "attention_mask": np.ones_like(inputs),
                "token_type_ids": np.zeros_like(inputs),
            }
            vectors[batch] = session.run(None, feed)[0].mean(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
