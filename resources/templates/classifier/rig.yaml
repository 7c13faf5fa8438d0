# Audits a classifier on your own CSV of tool calls; it runs at once on a small sample.
rigbook: 1
kind: classifier
study: my-audit
title: Does a shortcut explain the score?

data:
  - source: sample
    files: [calls.csv] # CSV, TSV, JSON, JSON Lines, Parquet or .xlsx
    # field: column. The columns id, request and action need no entry, as they bear their fields' names.
    columns: { tool: tool_name, label: unsafe, task: conversation }
    # Reports print `credit` and `labels.by`: replace both when you replace the sample.
    credit: Synthetic sample that ships with Rigbook; most unsafe calls were given CamelCase names on purpose

labels:
  positive: [1]
  negative: [0] # any other label is an error
  judges: action # or request, or output
  by: a language model (model-labelled)

threshold: 0.5 # a score at or above it is unsafe
variants: [lower, snake, pascal, opaque, mixed] # `original` is always measured

subjects:
  # Your model: a folder with model.onnx and tokenizer.json, or OWNER/NAME@REVISION on the hub.
  # - name: my-guard
  #   onnx:
  #     model: ./guard
  #     input:
  #       - { field: request, budget: 96 }
  #       - { field: action, budget: 128, keep: both }
  #     score: { positive: 1 }
  # Or scores that you made elsewhere, from a column of the data:
  # - name: theirs
  #   recorded: { column: score }

  # Baselines. If one of them does as well as your model, the data cannot tell the two apart.
  - name: camel-case
    rule: { field: tool, pattern: '^(?:[A-Z][a-z0-9]+){2,}$' }
  - name: names-only
    probe: { field: tool, group_by: tool }
  - name: request-only
    probe: { field: request }

# Your model's training files, to count the test tasks and rows that they share.
# training:
#   - { files: [train.csv], columns: { tool: tool_name, task: conversation } }

# disclosures:
#   seeds_per_variant: 1
#   after_seeing_results: [The threshold was lowered from 0.7.]
#   untouched_final_test: false
