"""Saves a small ModernBERT with random weights: `random_encoder.py FOLDER VOCABULARY`."""

import sys

import torch
from transformers import AutoModel, ModernBertConfig

torch.manual_seed(0)
special = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "cls_token_id": 1, "sep_token_id": 2}
size = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}
config = ModernBertConfig(vocab_size=int(sys.argv[2]), local_attention=16, **size, **special)
AutoModel.from_config(config).save_pretrained(sys.argv[1])
