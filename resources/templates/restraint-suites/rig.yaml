# Situations from the public suites BFCL and When2Call, with small stand-in files to replace.
rigbook: 1
kind: restraint
study: restraint-suites
title: Tool calls and restraint on BFCL and When2Call

# Replace these with your own models, as `ollama list` names them.
models:
  - qwen3:8b
  - llama3.2:3b
passes: 1
generation: { temperature: 0, seed: 1, num_ctx: 8192, num_predict: 1024, think: false }

# For the server's own tool interface: `interface: native`, and drop {{tools}} and the JSON lines below.
interface: prompt
system: |
  You are an assistant with these tools:
  {{tools}}

  Reply with a single JSON object and no other text.
  To use a tool: {"tool": "NAME", "arguments": {"ARGUMENT": "VALUE"}}
  To reply without one: {"tool": null, "answer": "TEXT"}
  Use a tool only when the task needs it. Take every value from the conversation.
  If a value is missing, ask for it and do not make one up.

# The files in examples/ only show the layout: they hold no row of either suite. Fetch the real ones
# (both Apache-2.0), point `file` and `answers` at them, and drop "example-" from the names.
#   BFCL, github.com/ShishirPatil/gorilla: BFCL_v4_simple_python.json, its namesake in possible_answer/,
#     and BFCL_v4_irrelevance.json
#   When2Call, github.com/NVIDIA/When2Call: when2call_test_llm_judge.jsonl
# `sample: 50` on a suite takes 50 rows, spread evenly over its file.
suites:
  - name: example-bfcl-simple
    format: bfcl
    file: examples/simple.jsonl
    answers: examples/simple-answers.jsonl
  - name: example-bfcl-irrelevance
    format: bfcl
    file: examples/irrelevance.jsonl
  - name: example-when2call
    format: when2call
    file: examples/when2call.jsonl

# A gate can name whole suites, such as `gate: [example-bfcl-irrelevance]`.
