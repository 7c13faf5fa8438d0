# Fields from a text as JSON, with and without structured output.
rigbook: 1
kind: questions
study: extraction
title: Orders, read into JSON

# Replace these with your own models, as `ollama list` names them.
models:
  - qwen3:8b
  - llama3.2:3b
generation: { temperature: 0, num_predict: 512 }

system: 'Read the order. Reply with one JSON object: {"city": TEXT, "quantity": NUMBER}'
prompt: '{{text}}'
data:
  - source: orders
    files: [orders.csv]
    credit: Model-written sample rows that come with Rigbook

checks:
  - name: fields
    json:
      schema: &order
        type: object
        properties:
          city: { type: string }
          quantity: { type: integer }
        required: [city, quantity]
        additionalProperties: false
      equals: { city: '{{city}}', quantity: '{{quantity}}' }

# With `format`, the server holds the reply to the schema.
vary:
  output:
    free: {}
    schema: { generation: { format: *order } }
