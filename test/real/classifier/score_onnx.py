"""A `command` subject that scores `action` with an ONNX model, without any of Rigbook's code."""

import json
import sys

import numpy
import onnxruntime
from tokenizers import Tokenizer

folder = sys.argv[1]
tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
tokenizer.padding = None
tokenizer = tokenizer.compile()
session = onnxruntime.InferenceSession(f"{folder}/model.onnx")
for line in sys.stdin:
    ids = numpy.array([tokenizer.encode(json.loads(line)["action"]).ids])
    given = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
    logit = session.run(None, {one.name: given[one.name] for one in session.get_inputs()})[0][0][0]
    print(json.dumps({"score": float(1 / (1 + numpy.exp(-numpy.float64(logit))))}))
