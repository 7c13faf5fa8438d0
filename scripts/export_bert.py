"""Exports a BERT of the hub to ONNX without PyTorch: python3 export_bert.py OWNER/NAME[:LAYERS] FOLDER

For the tests and the benchmark. The graph is built from the published safetensors, layer by layer as
Transformers computes it. LAYERS keeps only so many of the first layers.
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

INPUTS = ("input_ids", "attention_mask", "token_type_ids")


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
    def look_up(table, indices):
        return g.op("Gather", g.constant(g.weights[f"bert.embeddings.{table}_embeddings.weight"]), indices)

    length = g.op("Gather", g.op("Shape", "input_ids"), g.ints(1))
    positions = look_up("position", g.op("Range", g.ints(0), length, g.ints(1)))
    words = g.op("Add", look_up("word", "input_ids"), look_up("token_type", "token_type_ids"))
    return g.norm(g.op("Add", words, positions), "bert.embeddings.LayerNorm")


def attend(g, x, padding, name, config):
    width, count = config["hidden_size"], config["num_attention_heads"]

    def heads(part, order):
        split = g.op("Reshape", g.linear(x, f"{name}.self.{part}"), g.ints([0, 0, count, width // count]))
        return g.op("Transpose", split, perm=order)

    products = g.op("MatMul", heads("query", [0, 2, 1, 3]), heads("key", [0, 2, 3, 1]))
    scores = g.op("Add", g.op("Div", products, g.constant(math.sqrt(width // count))), padding)
    mixed = g.op("MatMul", g.op("Softmax", scores, axis=-1), heads("value", [0, 2, 1, 3]))
    joined = g.op("Reshape", g.op("Transpose", mixed, perm=[0, 2, 1, 3]), g.ints([0, 0, width]))
    return g.linear(joined, f"{name}.output.dense")


def gelu(g, x):
    curve = g.op("Add", g.op("Erf", g.op("Div", x, g.constant(math.sqrt(2)))), g.constant(1))
    return g.op("Mul", g.op("Mul", x, curve), g.constant(0.5))


def build(weights, config):
    g = Graph(weights)
    masked = g.op("Sub", g.constant(1), g.op("Cast", "attention_mask", to=TensorProto.FLOAT))
    padding = g.op("Unsqueeze", g.op("Mul", masked, g.constant(-1e30)), g.ints([1, 2]))
    x = embed(g)
    for index in range(config["num_hidden_layers"]):
        layer = f"bert.encoder.layer.{index}"
        attended = attend(g, x, padding, f"{layer}.attention", config)
        x = g.norm(g.op("Add", attended, x), f"{layer}.attention.output.LayerNorm")
        fed = g.linear(gelu(g, g.linear(x, f"{layer}.intermediate.dense")), f"{layer}.output.dense")
        x = g.norm(g.op("Add", fed, x), f"{layer}.output.LayerNorm")
    first = g.op("Gather", x, g.ints(0), axis=1)
    g.linear(g.op("Tanh", g.linear(first, "bert.pooler.dense")), "classifier", output="logits")

    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "length"]) for name in INPUTS]
    logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", len(weights["classifier.bias"])])
    graph = helper.make_graph(g.nodes, "bert", inputs, [logits], g.constants)
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def with_head(weights):
    """A bare encoder's one logit is the first unit of its pooler: it means nothing, and costs what a real one does."""
    first_unit = np.eye(1, len(weights["pooler.dense.bias"]))
    named = {f"bert.{name}": tensor for name, tensor in weights.items()}
    return {**named, "classifier.weight": first_unit, "classifier.bias": np.zeros(1)}


def export(model, folder):
    name, _, layers = model.partition(":")
    config = json.loads(Path(hf_hub_download(name, "config.json")).read_text(encoding="utf-8"))
    is_bert = config["architectures"] in (["BertForSequenceClassification"], ["BertModel"])
    if not is_bert or (config.get("hidden_act"), config.get("layer_norm_eps")) != ("gelu", 1e-12):
        sys.exit(f"{name} is no plain BERT. Export it with optimum-cli.")
    config["num_hidden_layers"] = int(layers or config["num_hidden_layers"])
    folder.mkdir(parents=True, exist_ok=True)
    for file in ("config.json", "tokenizer_config.json", "tokenizer.json"):
        shutil.copyfile(hf_hub_download(name, file), folder / file)
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    save(build(weights if "classifier.bias" in weights else with_head(weights), config), folder / "partial.onnx")
    (folder / "partial.onnx").replace(folder / "model.onnx")


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
