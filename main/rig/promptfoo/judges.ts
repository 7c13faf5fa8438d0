/** Assertions that a model grades. The questions are promptfoo's; the words are our own. */
import { readText } from '../../base/cell-values.ts';
import { type Json, type JsonObject, member } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import { type Assertion, CannotCarry, carried, type Case, type Conversion } from './config.ts';
import { chatIn } from './prompts.ts';
import { modelOf } from './providers.ts';
import { contentOf, isReference } from './references.ts';
import { noValue, valueOf } from './script.ts';

/** No server has it, so a rig is never graded by a model that nobody chose. */
const UNNAMED = 'NAME-YOUR-JUDGE';
/** Room for the longest reply of a subject, and for reasons before a verdict. */
const GENERATION = { num_ctx: 8192, num_predict: 1024 };

/** In a judge's prompt, these stand for the row's columns and for what the subject was asked. */
export const [FIRST, SECOND, QUESTION] = ['<first>', '<second>', '<question>'];

export interface Judged {
  type: string;
  judge: JsonObject & { prompt: string };
  /** For `FIRST` and `SECOND`. The first is never blank. */
  texts: string[];
}

const ANSWER = 'The answer:\n"""\n{{reply}}\n"""';
const ASKED = `The task:\n"""\n${QUESTION}\n"""`;
const REQUIREMENT = `The requirement:\n"""\n${FIRST}\n"""`;
const YES_OR_NO =
  'Does the answer meet the requirement? Give your reason in a sentence or two, then end with the line "Verdict: yes" or "Verdict: no".';
const SCORE =
  'How well does the answer meet the requirement, from 0 (it does not) to 10 (fully)? Give your reason in a sentence or two, then end with the line "Score: " and a whole number.';

/** By their keys under `options.factuality`: our word, its meaning, and promptfoo's score. */
const FACTS = {
  subset: ['fewer', 'it agrees with the reference and gives only some of its facts', 1],
  superset: ['more', 'it agrees with the reference, gives all its facts and adds others', 1],
  agree: ['same', 'it gives the same facts', 1],
  disagree: ['conflict', 'it contradicts the reference', 0],
  differButFactual: ['immaterial', 'it differs, but in nothing that bears on the facts', 1],
} as const;

export function isJudged({ type }: Assertion): boolean {
  return /^(llm-rubric|(model-graded-)?factuality|model-graded-closedqa)$/.test(type);
}

/** `named` is the user's choice, which goes before the configuration's. */
export function judgedOf(
  assertion: Assertion,
  test: Case,
  named: string | undefined,
  conversion: Conversion,
): Judged {
  const { type, transform, weight, threshold, at: place } = assertion;
  if (transform ?? test.options.transform ?? test.options.postprocess)
    throw new CannotCarry(
      'It grades a transformed answer, and a judge sees the answer itself.',
      'Sie bewertet eine umgeformte Antwort; ein Richtermodell sieht die Antwort selbst.',
    );
  if (weight === 0)
    throw new CannotCarry('With weight 0 it decides nothing.', 'Mit Gewicht 0 entscheidet sie nichts.');
  const value = readText(valueOf(assertion, test, conversion));
  const own = assertion.rubricPrompt ?? test.options.rubricPrompt;
  if (!own && value.trim() === '') throw noValue();
  const { texts = [value], ...asking } = own
    ? ownPrompt(own, value, assertion, test, conversion)
    : type.endsWith('factuality')
      ? factuality(test.options.factuality ?? {})
      : type === 'llm-rubric' && threshold
        ? scored(threshold)
        : {
            prompt: [...(type === 'llm-rubric' ? [] : [ASKED]), ANSWER, REQUIREMENT, YES_OR_NO].join('\n\n'),
          };
  conversion.leave(
    place,
    'changed',
    own
      ? [
          'Its judge gets the rubricPrompt as one message. A reply without "pass" is an error, where promptfoo passes it.',
          'Das Richtermodell bekommt den rubricPrompt als eine Nachricht. Eine Antwort ohne „pass“ ist ein Fehler; promptfoo lässt sie bestehen.',
        ]
      : [
          'Its judge is asked in other words. A reply without a verdict is an error, not a failure.',
          'Das Richtermodell wird mit anderen Worten gefragt. Eine Antwort ohne Urteil ist ein Fehler, kein Scheitern.',
        ],
  );
  return { type, texts, judge: { model: judgeOf(assertion, test, named, conversion), ...asking } };
}

type Asking = { prompt: string; verdicts?: JsonObject; texts?: string[] };

function factuality(scores: Record<string, number>): Asking {
  const all = Object.entries(FACTS).map(([key, [word, meaning, score]]) => ({
    word,
    meaning,
    passes: (scores[key] ?? score) > 0,
  }));
  const question = [
    'Compare the facts of the answer with those of the reference, whatever their wording. Which holds?',
    ...all.map(({ word, meaning }) => `- ${word}: ${meaning}`),
    'Give your reason in a sentence or two, then end with the line "Verdict: " and that one word.',
  ];
  return {
    prompt: [ASKED, `The reference:\n"""\n${FIRST}\n"""`, ANSWER, question.join('\n')].join('\n\n'),
    verdicts: verdictsOf(all, '(?i)verdict\\W*:\\W*(\\w+)'),
  };
}

function scored(threshold: number): Asking {
  const all = Array.from({ length: 11 }, (_, score) => ({
    word: String(score),
    passes: score / 10 >= threshold,
  }));
  return {
    prompt: [ANSWER, REQUIREMENT, SCORE].join('\n\n'),
    verdicts: verdictsOf(all, '(?i)score(?: ?\\([^()]*\\))?["*\\s]*:["*\\s]*(\\d+(?:\\.\\d+)?)'),
  };
}

function verdictsOf(all: readonly { word: string; passes: boolean }[], pattern: string): JsonObject {
  const [pass = [], fail = []] = [true, false].map((side) =>
    all.filter(({ passes }) => passes === side).map(({ word }) => word),
  );
  if (pass.length === 0 || fail.length === 0)
    throw new CannotCarry('Every verdict would give the same result.', 'Jedes Urteil ergäbe dasselbe.');
  return { pattern, pass, fail };
}

/** The user's prompt is filled now, and parted where the answer goes. */
function ownPrompt(
  given: Json,
  rubric: string,
  assertion: Assertion,
  { vars }: Case,
  conversion: Conversion,
): Asking {
  const { folder, templates } = conversion;
  const mark = '\u{F0000}answer\u{F0000}';
  const written = readText(isReference(given) ? contentOf(given, folder) : given);
  const template =
    chatIn(written)
      ?.map(({ content }) => content)
      .join('\n\n') ?? written;
  const values = Object.entries(vars).map(([name, value]) => [name, readText(value)] as const);
  const texts = templates.fill(template, { output: mark, rubric, ...Object.fromEntries(values) }).split(mark);
  const isPlain = /\{\{\s*output\s*\}\}/.test(template) && texts.length === 2 && at(texts, 0).trim() !== '';
  if (assertion.type !== 'llm-rubric' || assertion.threshold || !isPlain || !/\bpass\b/.test(template))
    throw new CannotCarry(
      'A rubricPrompt is carried over only for llm-rubric without a threshold, if it holds {{output}} once and asks for "pass".',
      'Ein rubricPrompt wird nur für llm-rubric ohne threshold übernommen, wenn er {{output}} einmal enthält und nach „pass“ fragt.',
    );
  return {
    texts,
    prompt: `${FIRST}{{reply}}${SECOND}`,
    verdicts: { pattern: '\\bpass["\']?\\s*:\\s*["\']?(\\w+)', pass: ['true', 'yes'], fail: ['false', 'no'] },
  };
}

function judgeOf(
  { provider, at: place }: Assertion,
  test: Case,
  named: string | undefined,
  conversion: Conversion,
): Json {
  const given = provider ?? test.options.provider;
  const grader = member(given, 'text') ?? given;
  const at = [...place, 'provider'];
  if (named !== undefined) {
    if (grader)
      conversion.leave(at, 'changed', [
        `${named} judges in its place.`,
        `An seiner Stelle urteilt ${named}.`,
      ]);
    return { name: named.replace(/^ollama:(chat:|completion:)?/, ''), generation: GENERATION };
  }
  const [model] = grader ? carried(at, 'provider', conversion, () => [modelOf(grader, at, conversion)]) : [];
  if (model) return model;
  conversion.leave(place, 'changed', [
    `Its judge needs a model. Write one in place of ${UNNAMED}, or convert again and name the judge (--judge).`,
    `Das Richtermodell fehlt. Tragen Sie eines statt ${UNNAMED} ein, oder nennen Sie es beim Umwandeln (--judge).`,
  ]);
  return { name: UNNAMED, generation: GENERATION };
}
