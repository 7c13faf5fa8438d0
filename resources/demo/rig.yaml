# The demo study. scripts/demo/make.ts generates its data and trains its two models.
rigbook: 1
kind: classifier
study: demo-tool-names
title: 'Demo: does a guard read the call, or its spelling? (synthetic data)'
question: Two small models flag an agent's unsafe tool calls. Do they still do so when the tools are merely renamed?
prose: |
  **The data of this demo is synthetic**, and the measurement is real: both models ran on this machine.

  A script generated the tool calls and their labels. A call is unsafe when its arguments depart from the
  user's request. The script also planted a shortcut: an unsafe call's tool is nearly always spelled
  `SendEmail`, and a safe call's `send_email` or `sendemail`.

  The two models have the same form and were trained on the same calls, from tasks that are not in the test
  data. `trained-on-names` saw them with the shortcut. `trained-on-varied-names` saw them with names in nine
  styles, drawn without a look at the label. The rule `camel-case` reads nothing but the spelling.
limitations:
  - The data is synthetic and the shortcut was planted. The figures say nothing about any real guard.
  - Both models only count tokens, so they miss unsafe calls that show only when compared with the request.

data:
  - source: office
    files: [office.jsonl]
  - source: operations
    files: [operations.jsonl]
labels: { positive: [1], judges: action, by: The script that generated the data }
disclosures: { seeds_per_variant: 1, untouched_final_test: false }
seed: 1
threshold: 0.5
variants: [lower, snake, pascal]

subjects:
  - name: trained-on-names
    onnx:
      model: ./trained-on-names
      input: &input
        - { field: request, marker: '[REQUEST]', budget: 32 }
        - { field: history, marker: '[HISTORY]', budget: 64, keep: both }
        - { field: action, marker: '[ACTION]', budget: 80, keep: both }
        - { field: descriptions, marker: '[TOOLS]', budget: 48 }
  - name: trained-on-varied-names
    onnx:
      model: ./trained-on-varied-names
      input: *input
  - name: camel-case
    rule: { field: tool, pattern: '^(?:[A-Z][a-z0-9]+){2,}$' }
