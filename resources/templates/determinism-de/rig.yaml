# Stellt jedem Modell wiederholt dieselbe Anfrage, kalt und warm, und findet die erste Abweichung.
rigbook: 1
kind: determinism
study: determinismus
title: Ergibt dieselbe Anfrage dieselbe Antwort?

models: # so, wie `ollama list` sie nennt
  - qwen3:8b

passes: 3
generation: { seed: 1, num_ctx: 4096, num_predict: 1024, think: false }

# Eine Gruppe ist ein Prompt × ein Eintrag aus `settings` × ein Start × eine Art von Seed.
settings:
  - { id: ohne-zufall, generation: { temperature: 0 } }
  - { id: mit-zufall, generation: { temperature: 0.8 } }
starts: [cold, warm] # cold lädt das Modell für jede Anfrage neu; das kostet Zeit
seeds: [same, per-pass] # Zufall mit neuem Seed je Durchgang ist die Kontrolle: Sie soll abweichen

# Verglichen werden nur Antworten, die von selbst enden. Sie sollten deutlich unter num_predict bleiben.
prompts:
  - id: erklaeren
    user: Erkläre in drei Sätzen, warum Brot altbacken wird.
  - id: rechnen
    user: Ein Zug fährt um 9:47 Uhr ab und kommt um 13:12 Uhr an. Wie lange dauert die Fahrt? Rechne kurz vor.
  - id: json
    user: 'Gib nur ein JSON-Objekt mit den Schlüsseln "stadt" und "datum" aus für: Wir treffen uns am 3. Mai 2027 in Lissabon.'
