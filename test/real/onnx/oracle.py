"""Python's answers for the ONNX tests: python3 oracle.py TASK, with JSON arguments on stdin."""

import json
import os
import sys
from pathlib import Path

import merlin
from tokenizers import Tokenizer


def tokenizer_file(name):
    """Importing the hub's client and asking the hub take longer than most tests, so the cache comes first."""
    snapshots = Path(os.environ["HF_HUB_CACHE"], f"models--{name.replace('/', '--')}", "snapshots")
    for path in snapshots.glob("*/tokenizer.json"):
        return str(path)
    from huggingface_hub import hf_hub_download

    return hf_hub_download(name, "tokenizer.json")


def load(path):
    tokenizer = Tokenizer.from_file(str(path))
    # From version 1.0 on, only a compiled tokenizer encodes.
    if hasattr(tokenizer, "compile"):
        tokenizer.truncation = tokenizer.padding = None
        return tokenizer.compile()
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def tokens(name, texts):
    path = tokenizer_file(name)
    tokenizer = load(path)
    return {"path": path, "ids": [tokenizer.encode(text).ids for text in texts]}


def saved_tokens(name, texts, changes, path):
    """The ids of a changed tokenizer, which is saved in this version's format."""
    described = json.loads(Path(tokenizer_file(name)).read_text(encoding="utf-8"))
    Tokenizer.from_str(json.dumps({**described, **changes})).save(path, pretty=False)
    tokenizer = load(path)
    return [tokenizer.encode(text).ids for text in texts]


def merlin_fields(rows):
    return [merlin.fields(row) for row in rows]


def merlin_packing(name, rows, path):
    """Merlin's own tokenizer cannot be assumed, so another cased one is given its markers."""
    marked = Tokenizer.from_file(tokenizer_file(name))
    marked.add_special_tokens([marker for _, marker, _ in merlin.PARTS])
    marked.save(path, pretty=False)
    tokenizer = load(path)
    start, *between, separator = tokenizer.encode_batch([("", "")])[0].ids
    return [merlin.pack(tokenizer, row, start, between, separator) for row in rows]


def pairs(name, texts):
    path = tokenizer_file(name)
    encoded = load(path).encode_batch([tuple(two) for two in texts])
    return {"path": path, "ids": [pair.ids for pair in encoded], "types": [pair.type_ids for pair in encoded]}


def logits(folder, texts, length, overlap):
    """For each text, the logit of each of its windows; without an overlap, in the first."""
    import numpy as np
    import onnxruntime

    tokenizer = load(Path(folder, "tokenizer.json"))
    session = onnxruntime.InferenceSession(str(Path(folder, "model.onnx")))

    def logit(window):
        ids = np.array([window], dtype=np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return float(session.run(["logits"], feeds)[0][0][0])

    def windows(text):
        start, *rest, end = tokenizer.encode(text).ids
        yield [start, *rest[: length - 2], end]
        while overlap and len(rest) > length - 2:
            rest = rest[length - 2 - overlap :]
            yield [start, *rest[: length - 2], end]

    return [[logit(window) for window in windows(text)] for text in texts]


if __name__ == "__main__":
    task = {task.__name__: task for task in (tokens, saved_tokens, merlin_fields, merlin_packing, pairs, logits)}[sys.argv[1]]
    json.dump(task(**json.load(sys.stdin.buffer)), sys.stdout)
