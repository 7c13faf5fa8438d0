import type { FieldForm, Form } from '../../document/form.ts';
import type { Wording } from '../../document/locale.ts';
import { MODELS_FORM } from '../chat/models.ts';
import { SETUPS_FORM } from '../chat/setups.ts';
import { TOOL_USE_FORM } from '../chat/tools/form.ts';
import { HEADER_FORM } from '../header.ts';

const OWN: Wording = ['Tools and system prompt of its own', 'Eigene Werkzeuge und eigener Systemprompt'];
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

export const RESTRAINT_FORM = {
  ...HEADER_FORM,
  ...MODELS_FORM,
  ...TOOL_USE_FORM,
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
