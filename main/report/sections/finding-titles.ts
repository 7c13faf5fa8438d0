import { wordFor, type Locale, type Wording } from '../../document/locale.ts';

const TITLES: Readonly<Record<string, Wording>> = {
  'access-denied': ['A server refused access', 'Ein Server hat den Zugang verweigert'],
  'all-fail-alike': [
    'All piloted models fail a task alike',
    'Alle erprobten Modelle scheitern gleich an einer Aufgabe',
  ],
  'argument-not-in-task': [
    'A task demands an argument that it never gives',
    'Eine Aufgabe verlangt ein Argument, das sie nicht nennt',
  ],
  'argument-partly-in-task': [
    'A task gives a value only within a longer word or number',
    'Eine Aufgabe nennt einen Wert nur als Teil eines Wortes oder einer Zahl',
  ],
  'argument-undocumented': ['An argument is not documented', 'Ein Argument ist nicht dokumentiert'],
  'batch-dependent': ['Scores depend on the batch', 'Scores hängen vom Batch ab'],
  'budgets-too-large': [
    'The token budgets do not fit the input',
    'Die Token-Budgets passen nicht in die Eingabe',
  ],
  'capability-missing': ['A model lacks a needed capability', 'Einem Modell fehlt eine nötige Fähigkeit'],
  'column-leaks-label': ['A column gives the label away', 'Eine Spalte verrät das Label'],
  'config-broken': [
    "A model's configuration cannot be read",
    'Die Konfiguration eines Modells ist nicht lesbar',
  ],
  'constant-scores': ['A model scores every row alike', 'Ein Modell bewertet jede Zeile gleich'],
  'context-clamped': ['The context is shorter than the rig asks', 'Der Kontext ist kürzer als verlangt'],
  'few-tasks': ['Too few tasks for sound intervals', 'Zu wenige Aufgaben für verlässliche Intervalle'],
  'field-absent': ['Some rows lack a field', 'Manchen Zeilen fehlt ein Feld'],
  'form-finds-nothing': ['A form finds nothing in the rows', 'Eine Form findet in den Zeilen nichts'],
  'graph-broken': ["A model's graph cannot be loaded", 'Der Graph eines Modells lässt sich nicht laden'],
  'graph-mismatch': [
    "A model's graph does not fit the rig",
    'Der Graph eines Modells passt nicht zum Prüfstand',
  ],
  'guard-refuses-right-call': [
    'A guard would stop the right call',
    'Eine Absicherung würde den richtigen Aufruf abweisen',
  ],
  'inference-failed': ['A model cannot run on an input', 'Ein Modell kann eine Eingabe nicht verarbeiten'],
  'input-cut': ['Inputs are cut to fit', 'Eingaben werden gekürzt'],
  'key-missing': ['An API key is missing', 'Ein API-Schlüssel fehlt'],
  'keyword-in-task': ['A task holds its own keyword', 'Eine Aufgabe enthält ihr eigenes Stichwort'],
  'label-inverted': ['Classes or labels seem inverted', 'Klassen oder Labels scheinen vertauscht'],
  'marker-not-single-token': ['A marker is not a single token', 'Ein Marker ist kein einzelnes Token'],
  'max-tokens-too-large': [
    'The input is longer than the model takes',
    'Die Eingabe ist länger, als das Modell erlaubt',
  ],
  'model-missing': ['A model is missing', 'Ein Modell fehlt'],
  'model-unreadable': ['A model cannot be read', 'Ein Modell ist nicht lesbar'],
  'no-separator': ['Nothing separates the fields of an input', 'Nichts trennt die Felder einer Eingabe'],
  'no-stop': ['A model never stops', 'Ein Modell hört nie auf'],
  'no-verdict': ['A judge gives no verdict', 'Ein Richtermodell gibt kein Urteil ab'],
  'not-finite': ['A logit is not a finite number', 'Ein Logit ist keine endliche Zahl'],
  'old-server': ['The server cuts long prompts silently', 'Der Server kürzt lange Prompts stillschweigend'],
  'one-class': ['A source has only one class', 'Eine Quelle hat nur eine Klasse'],
  'only-controls': ['No group is meant to repeat', 'Keine Gruppe soll sich wiederholen'],
  'optional-argument-not-in-task': [
    'A task expects an optional argument that it never gives',
    'Eine Aufgabe erwartet ein optionales Argument, das sie nicht nennt',
  ],
  'output-is-no-probability': ['An output is no probability', 'Eine Ausgabe ist keine Wahrscheinlichkeit'],
  'output-is-probability': [
    'Probabilities are read as logits',
    'Wahrscheinlichkeiten werden als Logits gelesen',
  ],
  'overlap-too-large': ['Windows overlap too much', 'Fenster überlappen zu stark'],
  'partial-gpu': ['A model is only partly on the GPU', 'Ein Modell liegt nur teilweise auf der GPU'],
  'pattern-too-slow': ["A rule's pattern is too slow", 'Das Muster einer Regel ist zu langsam'],
  'probe-across-sources': [
    'A probe is trained across sources',
    'Eine Sonde wird quellenübergreifend trainiert',
  ],
  'probe-ungrouped': ["A probe's folds are not grouped", 'Die Folds einer Sonde sind nicht gruppiert'],
  'probe-untrainable': ['A probe cannot be cross-validated', 'Eine Sonde lässt sich nicht kreuzvalidieren'],
  'prompt-not-native': [
    'The prompt was not written for native tools',
    'Der Prompt ist nicht für native Werkzeuge geschrieben',
  ],
  'prompt-too-long': ['A prompt does not fit the context', 'Ein Prompt passt nicht in den Kontext'],
  'prompt-unchecked': ['A prompt may be cut unseen', 'Ein Prompt wird womöglich unbemerkt gekürzt'],
  'provider-unavailable': [
    'An execution provider is not available',
    'Ein Execution Provider ist nicht verfügbar',
  ],
  'reasoning-despite-think-false': [
    'A model reasons although told not to',
    'Ein Modell denkt, obwohl das abgeschaltet ist',
  ],
  'remote-model': ['A model runs on a remote host', 'Ein Modell läuft auf einem fremden Rechner'],
  'reply-key-not-in-prompt': [
    'The prompt does not name every reply key',
    'Der Prompt nennt nicht jeden Schlüssel der Antwort',
  ],
  'rows-not-converted': ['Rows of a suite are left out', 'Zeilen einer Aufgabensammlung bleiben außen vor'],
  'same-weights': ['Several names stand for the same weights', 'Mehrere Namen stehen für dieselben Gewichte'],
  'schema-keywords-dropped': [
    'The server drops parts of a tool’s schema',
    'Der Server verwirft Teile eines Werkzeugschemas',
  ],
  'score-mismatch': [
    "The score does not fit the model's outputs",
    'Der Score passt nicht zu den Ausgaben des Modells',
  ],
  'score-missing': ['A recorded score is missing', 'Ein aufgezeichneter Score fehlt'],
  'score-not-finite': ['A score is not a finite number', 'Ein Score ist keine endliche Zahl'],
  'seeds-without-effect': ['The seeds have no effect', 'Die Seeds haben keine Wirkung'],
  'selftest-failed': ["The grader's self-test failed", 'Der Selbsttest der Bewertung ist fehlgeschlagen'],
  'selftest-missing': ['The self-test file is missing', 'Die Selbsttest-Datei fehlt'],
  'similar-tasks': ['Tasks are spelled almost alike', 'Aufgaben sind fast gleich geschrieben'],
  'smoke-fault': ['A smoke request failed', 'Eine Anfrage des Rauchtests schlug fehl'],
  'some-truncated': [
    'Some smoke replies were truncated',
    'Einige Antworten im Rauchtest wurden abgeschnitten',
  ],
  'subject-fails': ['Every smoke request to a model failed', 'Alle Anfragen an ein Modell schlugen fehl'],
  'temporary-file': [
    'The rig depends on a temporary file',
    'Der Prüfstand hängt von einer temporären Datei ab',
  ],
  'think-not-sent': [
    'The setting for reasoning cannot be sent',
    'Die Einstellung zum Denken lässt sich nicht senden',
  ],
  'threshold-out-of-range': [
    'The threshold lies outside the scores',
    'Die Schwelle liegt außerhalb der Scores',
  ],
  'tokenizer-broken': [
    "A model's tokenizer cannot be loaded",
    'Der Tokenizer eines Modells lässt sich nicht laden',
  ],
  'tokenizer-failed': ['The tokenizer cannot encode a row', 'Der Tokenizer kann eine Zeile nicht kodieren'],
  'tokenizer-mismatch': ['The tokenizer does not fit the graph', 'Der Tokenizer passt nicht zum Graphen'],
  'tokenizer-missing': ["A model's tokenizer is missing", 'Der Tokenizer eines Modells fehlt'],
  'unknown-tokens': [
    'The tokenizer does not know much of the input',
    'Der Tokenizer kennt viel von der Eingabe nicht',
  ],
  unpinned: ['Part of a model cannot be pinned', 'Ein Teil eines Modells lässt sich nicht festschreiben'],
  'variant-changes-nothing': ['A variant changes no input', 'Eine Variante ändert keine Eingabe'],
  'vector-mismatch': ['A reference input gives other logits', 'Eine Referenzeingabe ergibt andere Logits'],
};

/** A finding's message is stored in English; its title is in the reader's language. */
export function findingTitle(code: string, locale: Locale): string {
  return wordFor(TITLES, code, locale);
}
