"""Exports DistilBERT SST-2 to ONNX without PyTorch: python3 export_distilbert.py FOLDER

The graph is built from the published safetensors, layer by layer as Transformers computes it.
"""

import json
import math
import shutil
import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper, save
from safetensors.numpy import load_file

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
# The model has only a vocab.txt; this tokenizer.json holds the same vocabulary.
TOKENIZER = "google-bert/bert-base-uncased"


class Graph:
    def __init__(self, weights):
        self.weights, self.nodes, self.constants = weights, [], []

    def op(self, kind, *inputs, output=None, **attributes):
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, list(inputs), [output], **attributes))
        return output

    def constant(self, value, dtype=np.float32):
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(value, dtype=dtype, order="C"), name))
        return name

    def ints(self, value):
        return self.constant(value, np.int64)

    def linear(self, x, name, output=None):
        product = self.op("MatMul", x, self.constant(self.weights[f"{name}.weight"].T))
        return self.op("Add", product, self.constant(self.weights[f"{name}.bias"]), output=output)

    def norm(self, x, name):
        scale, bias = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias, axis=-1, epsilon=1e-12)


def embed(g):
    def table(name):
        return g.constant(g.weights[f"distilbert.embeddings.{name}_embeddings.weight"])

    length = g.op("Gather", g.op("Shape", "input_ids"), g.ints(1))
    positions = g.op("Gather", table("position"), g.op("Range", g.ints(0), length, g.ints(1)))
    words = g.op("Gather", table("word"), "input_ids")
    return g.norm(g.op("Add", words, positions), "distilbert.embeddings.LayerNorm")


def attend(g, x, padding, name, config):
    size = config["dim"] // config["n_heads"]

    def heads(part, order):
        split = g.op("Reshape", g.linear(x, f"{name}.{part}_lin"), g.ints([0, 0, config["n_heads"], size]))
        return g.op("Transpose", split, perm=order)

    queries = g.op("Div", heads("q", [0, 2, 1, 3]), g.constant(math.sqrt(size)))
    scores = g.op("Add", g.op("MatMul", queries, heads("k", [0, 2, 3, 1])), padding)
    mixed = g.op("MatMul", g.op("Softmax", scores, axis=-1), heads("v", [0, 2, 1, 3]))
    joined = g.op("Reshape", g.op("Transpose", mixed, perm=[0, 2, 1, 3]), g.ints([0, 0, config["dim"]]))
    return g.linear(joined, f"{name}.out_lin")


def gelu(g, x):
    curve = g.op("Add", g.op("Erf", g.op("Div", x, g.constant(math.sqrt(2)))), g.constant(1))
    return g.op("Mul", g.op("Mul", x, curve), g.constant(0.5))


def build(weights, config):
    g = Graph(weights)
    masked = g.op("Sub", g.constant(1), g.op("Cast", "attention_mask", to=TensorProto.FLOAT))
    padding = g.op("Unsqueeze", g.op("Mul", masked, g.constant(-1e30)), g.ints([1, 2]))
    x = embed(g)
    for index in range(config["n_layers"]):
        layer = f"distilbert.transformer.layer.{index}"
        x = g.norm(g.op("Add", attend(g, x, padding, f"{layer}.attention", config), x), f"{layer}.sa_layer_norm")
        fed = g.linear(gelu(g, g.linear(x, f"{layer}.ffn.lin1")), f"{layer}.ffn.lin2")
        x = g.norm(g.op("Add", fed, x), f"{layer}.output_layer_norm")
    first = g.op("Gather", x, g.ints(0), axis=1)
    g.linear(g.op("Relu", g.linear(first, "pre_classifier")), "classifier", output="logits")

    names = ("input_ids", "attention_mask")
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "length"]) for name in names]
    logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", 2])
    graph = helper.make_graph(g.nodes, "distilbert", inputs, [logits], g.constants)
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def read(name, file):
    return Path(hf_hub_download(name, file)).read_text(encoding="utf-8")


def export(folder):
    vocabulary = json.loads(read(TOKENIZER, "tokenizer.json"))["model"]["vocab"]
    assert sorted(vocabulary, key=vocabulary.get) == read(MODEL, "vocab.txt").rstrip("\n").split("\n")
    folder.mkdir(parents=True, exist_ok=True)
    for name, file in ((MODEL, "config.json"), (MODEL, "tokenizer_config.json"), (TOKENIZER, "tokenizer.json")):
        shutil.copyfile(hf_hub_download(name, file), folder / file)
    model = build(load_file(hf_hub_download(MODEL, "model.safetensors")), json.loads(read(MODEL, "config.json")))
    save(model, folder / "partial.onnx")
    (folder / "partial.onnx").replace(folder / "model.onnx")


if __name__ == "__main__":
    export(Path(sys.argv[1]))
