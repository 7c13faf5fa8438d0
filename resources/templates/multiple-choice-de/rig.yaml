# Questions with four options, in German.
rigbook: 1
kind: questions
study: multiple-choice-de
title: Allgemeinwissen mit Auswahlfragen

# Ersetzen Sie diese durch eigene Modelle, so wie `ollama list` sie nennt.
models:
  - qwen3:8b
  - llama3.2:3b
generation: { temperature: 0, num_predict: 512 }

system: Antworte mit dem Buchstaben der richtigen Option.
prompt: |
  {{question}}

  A) {{a}}
  B) {{b}}
  C) {{c}}
  D) {{d}}
data:
  - source: wissen
    files: [questions.csv]
    credit: Von einem Modell geschriebene Beispielzeilen, die Rigbook beiliegen

checks:
  - name: option
    choice: { of: [A, B, C, D], equals: '{{answer}}' }
