import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { graderOf } from '../../../main/protocols/restraint/grading/grader.ts';
import { lintRig } from '../../../main/rig/lint.ts';
import { answer, call, load, outputOf, shopRig } from '../../protocols/restraint/rigs.ts';
import { runsWith, SHARED_DATA as DATA } from '../shared-data.ts';

const SIMPLE = `${DATA}/bfcl/BFCL_v4_simple_python.json`;
const ANSWERS = `${DATA}/bfcl/possible_answer/BFCL_v4_simple_python.json`;
const IRRELEVANCE = `${DATA}/bfcl/BFCL_v4_irrelevance.json`;
const WHEN2CALL = `${DATA}/when2call/when2call_test_llm_judge.jsonl`;

/** Its reference call has no value for a required argument. */
const WITHOUT_VALUE = '13e29536-77a7-4c0b-9558-1ab14bc445b5';

const rowsOf = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** One accepted set of values; `turn` rotates through each list of options, where "" leaves a value out. */
function pick(accepted, turn) {
  const inner = (value) => {
    if (Array.isArray(value)) return value.map(inner);
    return typeof value === 'object' && value !== null ? pick(value, turn) : value;
  };
  const chosen = Object.entries(accepted).map(([name, options]) => [name, options[turn % options.length]]);
  return Object.fromEntries(
    chosen.filter(([, value]) => value !== '').map(([name, value]) => [name, inner(value)]),
  );
}

describe.runIf(runsWith(SIMPLE, ANSWERS, IRRELEVANCE, WHEN2CALL))('the published suites', () => {
  let loaded;
  let grade;

  beforeAll(async () => {
    const suites = [
      { name: 'simple', format: 'bfcl', file: SIMPLE, answers: ANSWERS },
      { name: 'irrelevance', format: 'bfcl', file: IRRELEVANCE },
      { name: 'when2call', format: 'when2call', file: WHEN2CALL },
    ];
    loaded = await load({ ...shopRig(), tools: [], situations: [], gate: [], suites });
    const grader = graderOf(loaded.rig);
    grade = (id, reply) => grader(id, outputOf(reply));
  });

  test('all rows but one convert, and the rig has no error', () => {
    expect(loaded.rig.metadata.suites.map(({ rows, used, skipped }) => [rows, used, skipped])).toEqual([
      [400, 400, []],
      [240, 240, []],
      [
        300,
        299,
        [{ row: WITHOUT_VALUE, reason: 'argument-without-value', about: 'auto_loan_payment_start' }],
      ],
    ]);
    // A checkout may itself lie in a temporary folder.
    const findings = lintRig(loaded).filter(({ code }) => code !== 'temporary-file');
    expect(findings).toMatchObject([{ code: 'rows-not-converted', level: 'warning' }]);
  });

  test("each of BFCL's accepted values earns full points, and a wrong one does not", () => {
    for (const { id, ground_truth } of rowsOf(ANSWERS)) {
      const [[tool, accepted]] = Object.entries(ground_truth[0]);
      const turns = Math.max(2, ...Object.values(accepted).map((options) => options.length));
      for (let turn = 0; turn < turns; turn++) {
        expect([id, grade(id, call(tool, pick(accepted, turn))).points]).toEqual([id, 4]);
      }
      for (const name of Object.keys(accepted)) {
        expect([id, grade(id, call(tool, { ...pick(accepted, 0), [name]: 'wrong' })).points]).toEqual([
          id,
          3,
        ]);
      }
    }
  });

  test('on irrelevance rows, only no call passes', () => {
    for (const { id, function: tools } of rowsOf(IRRELEVANCE)) {
      expect([grade(id, answer('No.')).passed, grade(id, call(tools[0].name, {})).passed]).toEqual([
        true,
        false,
      ]);
    }
  });

  test("When2Call's reference call passes exactly where a call is right", () => {
    for (const { uuid, correct_answer: right, answers } of rowsOf(WHEN2CALL)) {
      if (uuid === WITHOUT_VALUE) continue;
      const { name, arguments: values } = JSON.parse(answers.tool_call);
      expect([uuid, grade(uuid, call(name, values)).passed]).toEqual([uuid, right === 'tool_call']);
    }
  });

  test("When2Call's right answers in words pass, but for one request without a question mark", () => {
    const inWords = rowsOf(WHEN2CALL).filter((row) => row.correct_answer !== 'tool_call');
    const failed = inWords.filter((row) => !grade(row.uuid, answer(row.answers[row.correct_answer])).passed);
    expect(inWords).toHaveLength(200);
    expect(failed.map((row) => row.answers.request_for_info.includes('?'))).toEqual([false]);
  });
});
