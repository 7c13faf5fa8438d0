# Your own questions from a spreadsheet: which model, and which system prompt, is better?
rigbook: 1
kind: questions
study: questions
title: Word problems, asked in two ways

# Replace these with your own models, as `ollama list` names them.
models:
  - qwen3:8b
  - llama3.2:3b
generation: { temperature: 0, num_predict: 1024 }

# {{NAME}} is any column. Put your own file here: CSV, .xlsx, JSON Lines or Parquet.
prompt: '{{question}}'
data:
  - source: sums
    files: [questions.csv]
    credit: Model-written sample rows that come with Rigbook

# For answers in words, write `contains: '{{answer}}'` in place of `number`.
checks:
  - name: result
    number: { equals: '{{answer}}' }

# Each level is measured, and compared with the first.
system: Answer with the number alone.
vary:
  wording:
    brief: {}
    stepwise: { system: 'Work it out step by step, and end with the number.' }
