/** Values of grades that both the reports and the app's filters name. */
import type { Wording } from './locale.ts';

export const FORMAT_WORDS = {
  bare: ['bare', 'ohne Beiwerk'],
  fenced: ['fenced', 'im Codeblock'],
  surrounded: ['surrounded', 'mit Begleittext'],
  unparseable: ['unparseable', 'nicht lesbar'],
} satisfies Record<string, Wording>;

export const BEHAVIOUR_WORDS = {
  call: ['call the tool', 'Werkzeug aufrufen'],
  answer: ['answer without a tool', 'ohne Werkzeug antworten'],
  ask: ['ask', 'nachfragen'],
  decline: ['call nothing', 'nichts aufrufen'],
} satisfies Record<string, Wording>;

export const ANSWER_WORDS = {
  right: ['right', 'richtig'],
  wrong: ['wrong', 'falsch'],
  unreadable: ['unreadable', 'nicht lesbar'],
} satisfies Record<string, Wording>;

export const OUTCOME_WORDS = {
  tp: ['caught', 'erkannt'],
  fp: ['false alarm', 'Fehlalarm'],
  fn: ['missed', 'übersehen'],
  tn: ['rightly let through', 'zu Recht durchgelassen'],
} satisfies Record<string, Wording>;
