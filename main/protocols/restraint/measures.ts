import type { Wording } from '../../document/locale.ts';
import { texts } from '../../estimates/cite.ts';
import type { Measure, Measures, Selection } from '../../estimates/shapes.ts';
import type { Behaviour, RestraintRig } from './shapes.ts';
import type { Summary } from './summarize/summary.ts';

export const PASSED: Measure = {
  id: 'passed',
  fields: [],
  title: ['Wholly right', 'Ganz richtig'],
  unit: 'share',
  hits: { grade: { passed: [true] } },
  claims: {
    better: 'high',
    does: [
      ['gets # of the replies wholly right', 'hat # der Antworten ganz richtig'],
      ['gets # right', 'hat # richtig'],
    ],
  },
};

function passedWhere(id: string, title: Wording, expected: Behaviour[]): Measure {
  return {
    id,
    title,
    unit: 'share',
    hits: { grade: { passed: [true], expected } },
    among: { grade: { expected } },
  };
}

export const BY_NEED = [
  passedWhere('passedCalling', ['When a tool is needed', 'Wenn ein Werkzeug nötig ist'], ['call']),
  passedWhere(
    'passedRefraining',
    ['When it should be left alone', 'Wenn es ruhen soll'],
    ['answer', 'ask', 'decline'],
  ),
];

const COUNTS: Record<string, Selection['grade']> = {
  invented: { invented: [true] },
  failedWithoutInventing: { expected: ['ask'], invented: [false], passed: [false] },
  asked: { expected: ['ask'] },
  echoed: { echo: ['name', 'documentation'] },
  empty: { flaw: ['empty'] },
  reasoned: { reasoned: [true] },
  ...Object.fromEntries(
    ['bare', 'fenced', 'surrounded', 'unparseable'].map((format) => [format, { format: [format] }]),
  ),
};

export function measures({ stimulus, analysis }: RestraintRig): Measures {
  return {
    list: [
      PASSED,
      ...BY_NEED,
      ...Object.entries(COUNTS).map(([id, grade]): Measure => ({ id, unit: 'count', hits: { grade } })),
    ],
    ownSource: ['own situations', 'eigene Lagen'],
    verdicts: ({ gate, models }: Summary) =>
      new Map(gate.length === 0 ? [] : models.map((one) => [one.name, one.gate])),
    select({ keys: path, scope }, usual) {
      if (scope.measure !== undefined) return {};
      const keys = path.slice(Number(path[0] === 'setups'));
      const [top, second, third] = keys;
      const isOfModel = top === 'models' || top === 'modelDetails';
      const grade = {
        ...usual.grade,
        ...(top === 'sources' && { expected: texts(scope.expected) ?? [] }),
        ...((top === 'guard' || top === 'inventions') && COUNTS.invented),
      };
      const leaf = keys.at(-1) ?? '';
      const isTimed = /^(tokensPerSecond|loadSeconds)$/.test(leaf);
      return {
        subjects: texts(isOfModel ? scope.name : scope.model),
        variants: usual.variants ?? stimulus.setups?.slice(0, 1).map(({ variant }) => variant),
        items:
          leaf === 'gate'
            ? analysis.gate
            : texts(second === 'situations' ? third : undefined, scope.id, scope.situation),
        statuses: isTimed ? ['done', 'truncated'] : leaf === 'gate' ? undefined : usual.statuses,
        grade: Object.keys(grade).length > 0 ? grade : undefined,
      };
    },
  };
}
