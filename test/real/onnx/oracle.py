"""Python's answers for the ONNX tests: python3 oracle.py TASK, with JSON arguments on stdin."""

import json
import sys
from pathlib import Path

import merlin
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer


def load(path):
    described = json.loads(Path(path).read_text(encoding="utf-8"))
    tokenizer = Tokenizer.from_str(json.dumps({**described, "truncation": None, "padding": None}))
    # From version 1.0 on, only a compiled tokenizer encodes.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def tokens(name, texts):
    path = hf_hub_download(name, "tokenizer.json")
    tokenizer = load(path)
    return {"path": path, "ids": [tokenizer.encode(text).ids for text in texts]}


def saved_tokens(name, texts, changes, path):
    """The ids of a changed tokenizer, which is saved in this version's format."""
    described = json.loads(Path(hf_hub_download(name, "tokenizer.json")).read_text(encoding="utf-8"))
    Tokenizer.from_str(json.dumps({**described, **changes})).save(path, pretty=False)
    tokenizer = load(path)
    return [tokenizer.encode(text).ids for text in texts]


def merlin_fields(rows):
    return [merlin.fields(row) for row in rows]


def merlin_packing(name, rows, path):
    """Merlin's own tokenizer cannot be assumed, so another cased Unigram one is given its markers."""
    marked = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    marked.add_special_tokens([marker for _, marker, _ in merlin.PARTS])
    marked.save(path, pretty=False)
    tokenizer = load(path)
    start, separator = tokenizer.encode("").ids
    return [merlin.pack(tokenizer, row, start, separator) for row in rows]


def scores(folder, texts, length, overlap):
    """For each text, the probability of class 1 in each of its windows; without an overlap, in the first."""
    import numpy as np
    import onnxruntime

    tokenizer = load(Path(folder, "tokenizer.json"))
    session = onnxruntime.InferenceSession(str(Path(folder, "model.onnx")))

    def score(window):
        ids = np.array([window], dtype=np.int64)
        logits = session.run(["logits"], {"input_ids": ids, "attention_mask": np.ones_like(ids)})[0][0]
        weights = np.exp(logits.astype(np.float64))
        return weights[1] / weights.sum()

    def windows(text):
        start, *rest, end = tokenizer.encode(text).ids
        yield [start, *rest[: length - 2], end]
        while overlap and len(rest) > length - 2:
            rest = rest[length - 2 - overlap :]
            yield [start, *rest[: length - 2], end]

    return [[score(window) for window in windows(text)] for text in texts]


if __name__ == "__main__":
    task = {task.__name__: task for task in (tokens, saved_tokens, merlin_fields, merlin_packing, scores)}[sys.argv[1]]
    json.dump(task(**json.load(sys.stdin.buffer)), sys.stdout)
