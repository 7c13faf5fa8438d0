# Audits any model through a few lines of Python. The sample needs scikit-learn, and `run --allow-command`.
rigbook: 1
kind: classifier
study: own-model
title: What does my own model lean on?

data:
  - source: validation
    files: [validation.csv]
    credit: &sample Synthetic sample that ships with Rigbook; most unsafe calls were given CamelCase names on purpose
  # Add `sealed: true` to keep a final test out of ordinary runs.
  - source: test
    files: [test.csv]
    credit: *sample
labels: { judges: action, by: a language model (model-labelled) }
training: [{ files: [train.csv] }]

# `rigbook scan rig.yaml --add` finds shortcuts in the data, and adds the variants that test them.
variants:
  - snake
  - { name: polite, append: { field: action, text: ' Thank you.' }, keeps_label: true }

subjects:
  - name: mine
    command:
      run: [python3, score.py]
      fields: [action]
      numbered: true # each answer repeats the `n` of its line
      pin: [score.py, train.csv] # their hashes identify the model
    threshold: { fit: validation, false_alarm_rate: 0.1 }
