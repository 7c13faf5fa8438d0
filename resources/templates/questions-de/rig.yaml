# Your own questions from a spreadsheet, in German.
rigbook: 1
kind: questions
study: questions-de
title: Textaufgaben, auf zwei Arten gestellt

# Ersetzen Sie diese durch eigene Modelle, so wie `ollama list` sie nennt.
models:
  - qwen3:8b
  - llama3.2:3b
generation: { temperature: 0, num_predict: 1024 }

# {{NAME}} ist eine Spalte. Setzen Sie hier Ihre Datei ein: CSV, .xlsx, JSON Lines oder Parquet.
prompt: '{{question}}'
data:
  - source: rechnen
    files: [questions.csv]
    credit: Von einem Modell geschriebene Beispielzeilen, die Rigbook beiliegen

# Für Antworten in Worten: `contains: '{{answer}}'` statt `number`.
checks:
  - name: ergebnis
    number: { equals: '{{answer}}', notation: de }

# Jede Stufe wird gemessen und mit der ersten verglichen.
system: Antworte nur mit der Zahl.
vary:
  wortlaut:
    knapp: {}
    schrittweise: { system: Rechne Schritt für Schritt und nenne zum Schluss die Zahl. }
