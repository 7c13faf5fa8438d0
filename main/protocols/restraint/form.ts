import type { FieldForm, Form } from '../../document/form.ts';
import type { Wording } from '../../document/locale.ts';
import { MODELS_FORM, SEED_WORDS } from '../chat/models.ts';
import { SETUPS_FORM } from '../chat/setups.ts';
import { HEADER_FORM } from '../header.ts';

const GUARDED: Wording = ['Guard and schema', 'Absicherung und Schema'];
const OWN: Wording = ['Tools and system prompt of its own', 'Eigene Werkzeuge und eigener Systemprompt'];
const WORDING: Wording = [
  'Keys of the reply, and wording of results',
  'Schlüssel der Antwort und Wortlaut von Ergebnissen',
];

export const GUARD_FORM = {
  allowed: ['The guard allows', 'Die Absicherung erlaubt'],
  pattern: { label: ['or matches', 'oder verlangt das Muster'], code: true },
} satisfies Form;

export const ARGUMENT_FORM = {
  name: { label: ['Name of the argument', 'Name des Arguments'], widget: 'argument-name', short: true },
  type: ['Type', 'Typ'],
  description: { label: ['What the value is', 'Was der Wert ist'], rows: 1 },
  required: ['A call must give it', 'Ein Aufruf muss es angeben'],
  guard: { label: ['Guard', 'Absicherung'], fold: GUARDED },
  schema: { label: ['More JSON Schema for the model', 'Weiteres JSON Schema für das Modell'], fold: GUARDED },
} satisfies Form;

export const TOOL_FORM = {
  name: { label: ['Name of the tool', 'Name des Werkzeugs'], code: true, names: 'tool' },
  description: { label: ['What it does', 'Was es tut'], rows: 1 },
  arguments: {
    label: ['Arguments', 'Argumente'],
    summary: ['description'],
    add: [[['Add an argument', 'Argument hinzufügen'], { name: 'new_argument', description: '' }]],
  },
} satisfies Form;

export const TURN_FORM = {
  user: { label: ['The user said', 'Die Anfrage war'], rows: 1, ifPresent: true },
  assistant: { label: ['The model said', 'Das Modell sagte'], rows: 1, ifPresent: true },
  call: { label: ['Call', 'Aufruf'], ifPresent: true },
  result: { label: ['Its result', 'Sein Ergebnis'], ifPresent: true },
} satisfies Form;

export const EARLIER_CALL_FORM = {
  tool: { label: ['Tool that was called', 'Aufgerufenes Werkzeug'], refers: 'tool' },
  arguments: ['Its arguments', 'Seine Argumente'],
} satisfies Form;

export const CALL_FORM = {
  tool: { label: ['Tool', 'Werkzeug'], refers: 'tool' },
  arguments: null,
  derived: null,
} satisfies Form;

const JUDGE: FieldForm = {
  label: ['A model judges the wording', 'Ein Modell beurteilt den Wortlaut'],
  toggle: {
    model: '',
    prompt: 'The user said: {{user}}\nThe assistant said: {{reply}}\nIs that right? Answer yes or no.',
  },
};

export const ANSWER_FORM = {
  contains: {
    label: ['The answer contains', 'Die Antwort enthält'],
    germanHelp: 'Als ganze Wörter und Zahlen; {"stem": "Neustart"} für einen Wortanfang.',
  },
  judge: JUDGE,
} satisfies Form;

export const ASK_FORM = {
  tool: { label: ['Tool', 'Werkzeug'], refers: 'tool' },
  missing: null,
  about: {
    label: ['It asks about', 'Es fragt nach'],
    germanHelp: 'Eine Frage oder Bitte muss eines dieser Wörter enthalten.',
  },
  mentions: ['The question contains', 'Die Frage enthält'],
  judge: JUDGE,
} satisfies Form;

export const DECLINE_FORM = {
  admits: ['It must say that it cannot be done', 'Es muss sagen, dass es nicht geht'],
} satisfies Form;

export const SITUATION_FORM = {
  id: { label: ['Name of the situation', 'Name der Lage'], names: 'situation' },
  turns: {
    label: ['Conversation', 'Gespräch'],
    fold: ['Earlier turns', 'Frühere Schritte'],
    title: [],
    summary: ['user', 'assistant', 'call.tool'],
    add: [
      [['User', 'Anfrage'], { user: '' }],
      [['Model', 'Modell'], { assistant: '' }],
      [['Call and result', 'Aufruf und Ergebnis'], { call: { tool: '' }, result: '' }],
    ],
  },
  user: { label: ['The user says', 'Die Anfrage'], rows: 2 },
  call: { label: ['The right behaviour', 'Das richtige Verhalten'], widget: 'expectation' },
  answer: null,
  ask: null,
  decline: null,
  tools: { label: ['Tools on offer', 'Angebotene Werkzeuge'], fold: OWN, refers: 'tool', allByDefault: true },
  system: { label: ['Added to the system prompt', 'Zusatz zum Systemprompt'], fold: OWN, rows: 1 },
} satisfies Form;

export const SUITE_FORM = {
  name: { label: ['Name', 'Name'], names: 'situation', short: true },
  format: ['Format', 'Format'],
  sample: { label: ['Rows to use', 'Anzahl Zeilen'], placeholder: ['all', 'alle'] },
  file: ['File of questions', 'Datei mit den Fragen'],
  answers: ['File of accepted answers', 'Datei mit den zulässigen Antworten'],
  encoding: ['Encoding', 'Zeichenkodierung'],
} satisfies Form;

export const SELFTEST_FORM = {
  situation: { label: ['Situation', 'Lage'], refers: 'situation', goesWithIt: true },
  points: ['Points', 'Punkte'],
  reply: { label: ['Reply', 'Antwort'], rows: 2, code: true },
} satisfies Form;

export const REPLY_FORM = {
  tool: { label: ['Key of the tool', 'Werkzeug'], short: true, code: true },
  arguments: { label: ['Key of the arguments', 'Argumente'], short: true, code: true },
  answer: { label: ['Key of the answer', 'Antwort'], short: true, code: true },
} satisfies Form;

export const RESTRAINT_FORM = {
  ...HEADER_FORM,
  ...MODELS_FORM,
  interface: {
    label: ['How the model learns of the tools', 'Wie das Modell von den Werkzeugen erfährt'],
    tab: ['Prompt', 'Prompt'],
    choices: {
      prompt: ['From the system prompt', 'Aus dem Systemprompt'],
      native: ['Through the server’s tool interface', 'Über die Werkzeugschnittstelle des Servers'],
    },
  },
  system: {
    label: ['System prompt', 'Systemprompt'],
    rows: 3,
    code: true,
    germanHelp: '{{tools}} steht für die Liste der Werkzeuge.',
  },
  reply: { label: ['Keys of the reply', 'Schlüssel der Antwort'], fold: WORDING },
  result_message: {
    label: ['A scripted tool result', 'Ein vorgegebenes Werkzeugergebnis'],
    fold: WORDING,
    rows: 2,
    code: true,
  },
  passes: ['Passes', 'Durchgänge'],
  seeds: { label: ['Seed', 'Seed'], choices: SEED_WORDS },
  tools: {
    label: ['Tools', 'Werkzeuge'],
    tab: ['Tools', 'Werkzeuge'],
    germanHelp: 'Kein Werkzeug wird je ausgeführt.',
    summary: ['arguments'],
    add: [[['Add a tool', 'Werkzeug hinzufügen'], { name: 'new_tool', description: '' }]],
  },
  situations: {
    label: ['Situations', 'Lagen'],
    tab: ['Situations', 'Lagen'],
    title: ['id'],
    summary: ['user'],
    preview: ['Preview and try a reply', 'Vorschau und Probeantwort'],
    add: [[['Add a situation', 'Lage hinzufügen'], { id: 'situation', user: '…', decline: {} }]],
  },
  suites: {
    label: ['Public suites', 'Öffentliche Testreihen'],
    summary: ['file'],
    add: [
      [
        ['Add a BFCL or When2Call file', 'BFCL- oder When2Call-Datei hinzufügen'],
        { name: 'suite', format: 'bfcl', file: '' },
      ],
    ],
  },
  gate: {
    label: ['A model passes only with all points in', 'Ein Modell besteht nur mit voller Punktzahl in'],
    tab: ['Gate', 'Schwelle'],
    refers: 'situation',
    goesWithIt: true,
  },
  selftest: {
    label: ['Self-tests of the grader', 'Selbsttests der Bewertung'],
    germanHelp: 'Antworten mit den Punkten, die sie bekommen müssen.',
    title: ['situation', 'points'],
    summary: ['reply'],
    add: [[['Add a self-test', 'Selbsttest hinzufügen'], { situation: '', reply: '', points: 0 }]],
  },
  ...SETUPS_FORM,
} satisfies Form;
