"""The audit in Python: python3 peer.py MODEL TEXTS BATCH ORDER, where ORDER is `file` or `length`."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

model, file, batch, order = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
data = json.loads(file.read_text(encoding="utf-8"))
tokenizer = Tokenizer.from_file(str(model / "tokenizer.json")).compile()
session = onnxruntime.InferenceSession(str(model / "model.onnx"))
names = [tensor.name for tensor in session.get_inputs()]
start, *between, separator = tokenizer.encode(("", ""), padding=None).ids


def cut(ids, budget, keep):
    if len(ids) <= budget or keep == "head":
        return ids[:budget]
    return ids[: budget // 2] + ids[-budget // 2 :]


began = time.perf_counter()
inputs = [[start] for _ in data["texts"]]
for part, column in zip(data["parts"], zip(*data["texts"])):
    encodings = tokenizer.encode_batch(list(column), add_special_tokens=False, padding=None, truncation=None)
    for ids, encoding in zip(inputs, encodings):
        ids += cut(encoding.ids, part["budget"], part["keep"]) + ([separator] if part is data["parts"][-1] else between)

queue = list(range(len(inputs)))
if order == "length":
    queue.sort(key=lambda index: len(inputs[index]))
logits = [None] * len(inputs)
for first in range(0, len(queue), batch):
    indices = queue[first : first + batch]
    ids = np.zeros((len(indices), max(len(inputs[index]) for index in indices)), dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, index in enumerate(indices):
        ids[row, : len(inputs[index])] = inputs[index]
        mask[row, : len(inputs[index])] = 1
    feeds = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    for index, row in zip(indices, session.run(["logits"], {name: feeds[name] for name in names})[0]):
        logits[index] = float(row[0])
json.dump({"logits": logits, "workSeconds": time.perf_counter() - began}, sys.stdout)
