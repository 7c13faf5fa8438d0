# Asks each model the same again, cold and warm, and finds where its replies part.
rigbook: 1
kind: determinism
study: determinism
title: Does the same request give the same reply?

models: # as `ollama list` names them
  - qwen3:8b

passes: 3
generation: { seed: 1, num_ctx: 4096, num_predict: 1024, think: false }

# A group is one prompt × one entry of `settings` × one start × one kind of seed.
settings:
  - { id: greedy, generation: { temperature: 0 } }
  - { id: sampled, generation: { temperature: 0.8 } }
starts: [cold, warm] # cold reloads the model for every request, which takes time
seeds: [same, per-pass] # sampling with a new seed in each pass is the control: it should differ

# Only replies that end by themselves are compared, so keep them well below num_predict.
prompts:
  - id: explain
    user: Explain in three sentences why bread goes stale.
  - id: calculate
    user: A train leaves at 9:47 and arrives at 13:12. How long is the journey? Show your steps briefly.
  - id: json
    user: 'Give only a JSON object with the keys "city" and "date" for: We meet in Lisbon on 3 May 2027.'
