# How fast is a model, with German prompts.
rigbook: 1
kind: questions
study: speed-de
title: Wie schnell sind diese Modelle hier?

# Ersetzen Sie diese durch eigene Modelle, so wie `ollama list` sie nennt.
models:
  - qwen3:8b
  - llama3.2:3b
generation: { temperature: 0, num_predict: 1024 }

# Ohne Prüfungen wird nur die Geschwindigkeit gemessen. Jeder Prompt beginnt anders; der Cache des Servers hilft also kaum.
prompt: '{{topic}}: Erkläre das einem Kind, in einem Absatz von etwa achtzig Wörtern.'
items:
  - topic: Gezeiten
  - topic: Hefe
  - topic: Regenbögen
  - topic: Gletscher
  - topic: Batterien
  - topic: Vulkane
  - topic: Magnete
  - topic: Impfstoffe
  - topic: Segeln
  - topic: Kompost
  - topic: Blitze
  - topic: Windräder
