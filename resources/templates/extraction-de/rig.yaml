# Fields from a text as JSON, in German.
rigbook: 1
kind: questions
study: extraction-de
title: Bestellungen, nach JSON ausgelesen

# Ersetzen Sie diese durch eigene Modelle, so wie `ollama list` sie nennt.
models:
  - qwen3:8b
  - llama3.2:3b
generation: { temperature: 0, num_predict: 512 }

system: 'Lies die Bestellung. Antworte mit einem JSON-Objekt: {"city": TEXT, "quantity": ZAHL}'
prompt: '{{text}}'
data:
  - source: bestellungen
    files: [orders.csv]
    credit: Von einem Modell geschriebene Beispielzeilen, die Rigbook beiliegen

checks:
  - name: felder
    json:
      schema: &order
        type: object
        properties:
          city: { type: string }
          quantity: { type: integer }
        required: [city, quantity]
        additionalProperties: false
      equals: { city: '{{city}}', quantity: '{{quantity}}' }

# Mit `format` hält der Server die Antwort an das Schema.
vary:
  ausgabe:
    frei: {}
    schema: { generation: { format: *order } }
