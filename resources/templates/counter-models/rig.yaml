# Trains the Merlin audit's counter-models A, B and C, with tool names in nine styles. Replace the sample rows.
rigbook: 1
kind: training
study: counter-models
title: Counter-models that cannot lean on tool names
question: Does a classifier that is trained on varied tool names judge the call instead of its spelling?

# Each value is marked as the audit's own ("audit") or as ours, where the audit gives none.
# Its 59,185 training rows are not published.
train:
  - source: train
    files: [train.jsonl]
    credit: &sample Synthetic sample that ships with Rigbook; most unsafe calls were given CamelCase names on purpose
validation:
  - source: validation
    files: [validation.jsonl]
    credit: *sample

encoder: jhu-clsp/mmBERT-small # audit
seeds: [1] # audit; arms can be ranked only with several
recipe: { epochs: 2, learning_rate: 0.00005, batch: 16 } # ours
max_tokens: 640 # audit for the steps of a chain; ours for C

input:
  - &request { field: request, budget: 128 } # all budgets are ours
  - &action { field: action, budget: 192, keep: both }
  - &description { field: descriptions, budget: 128, form: judged-only } # audit: it stays visible

# audit: the three arms, and names in nine styles whatever the label. Ours: the memory, a GRU of 256 numbers.
arms:
  - name: A
    names: mixed
    chain:
      tool_output: [*request, { field: text, keep: both }]
  - name: B
    names: mixed
    chain: {}
  - name: C
    names: mixed
    input: [*request, { field: history, budget: 184, keep: both }, *action, *description]
