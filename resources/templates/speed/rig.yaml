# How fast is a model: time to the first token, tokens per second and load time.
rigbook: 1
kind: questions
study: speed
title: How fast are these models here?

# Replace these with your own models, as `ollama list` names them.
models:
  - qwen3:8b
  - llama3.2:3b
generation: { temperature: 0, num_predict: 1024 }

# Without checks, only speed is measured. Each prompt begins differently, so the server's cache helps little.
prompt: '{{topic}}: explain the idea to a child, in one paragraph of about eighty words.'
items:
  - topic: Tides
  - topic: Yeast
  - topic: Rainbows
  - topic: Glaciers
  - topic: Batteries
  - topic: Volcanoes
  - topic: Magnets
  - topic: Vaccines
  - topic: Sailing
  - topic: Compost
  - topic: Lightning
  - topic: Windmills
