import { afterAll, expect, test } from 'vitest';
import { createLocale } from '../../../main/document/locale.ts';
import { restraint } from '../../../main/protocols/restraint/index.ts';
import { planOf } from '../../../main/superseded/lookup.ts';
import { createWorkspace } from '../../support/workspace.ts';
import { answer, call, findingsOf, graderFor, load, measure, shopRig } from './rigs.ts';

const workspace = createWorkspace();
afterAll(workspace.remove);

const lines = (name, rows) =>
  workspace.write(
    name,
    rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\r\n'),
  );

const plant = {
  name: 'garden.plant',
  description: 'Plants a bed.',
  parameters: {
    type: 'dict',
    required: ['crop', 'bed'],
    properties: {
      crop: { type: 'String', description: 'The crop.' },
      bed: {
        type: 'dict',
        description: 'Where.',
        properties: { size: { type: 'tuple', items: { type: 'float' } } },
      },
      depth: { type: 'float', description: 'In cm.', default: 2 },
      tag: { type: 'any' },
    },
  },
};
const user = (content) => ({ role: 'user', content });
const row = (id, ...question) => ({
  id,
  question: question.length > 0 ? question : [[user('Plant.')]],
  function: [plant],
});
const accepted = {
  crop: ['radish', 'radishes'],
  bed: [{ size: [[1.5, 2]], shade: ['', false] }],
  depth: ['', 2],
};
const truth = (id, ...calls) => ({ id, ground_truth: calls });

const bfcl = {
  name: 'bfcl',
  format: 'bfcl',
  file: lines('bfcl.json', [
    row('simple_0', [{ role: 'system', content: 'Du bist Gärtner.' }, user('请种萝卜, 1.5 × 2 m')]),
    row('live_irrelevance_0'),
    row('simple_0'),
    row('unanswered'),
    row('parallel'),
    row('multi_turn', [user('a')], [user('b')]),
    row('other_tool'),
    row('other_argument'),
    row('no_value'),
    { id: 'shapeless' },
  ]),
  answers: lines('answers.json', [
    truth('simple_0', { 'garden.plant': accepted }),
    truth('parallel', { 'garden.plant': accepted }, { 'garden.plant': accepted }),
    truth('other_tool', { dig: {} }),
    truth('other_argument', { 'garden.plant': { ...accepted, soil: ['clay'] } }),
    truth('no_value', { 'garden.plant': { crop: ['pea'] } }),
  ]),
};

const packed = JSON.stringify(plant);
const reference = JSON.stringify({
  name: 'garden.plant',
  arguments: { crop: 'peas', bed: { size: [1, 1] }, depth: 2 },
});
const when2call = {
  name: 'w2c',
  format: 'when2call',
  file: lines('w2c.jsonl', [
    {
      uuid: 'calls',
      question: 'Plant peas.',
      correct_answer: 'tool_call',
      answers: { tool_call: reference },
      tools: [packed],
    },
    {
      uuid: 'asks',
      question: 'Plant.',
      correct_answer: 'request_for_info',
      target_tool: packed,
      held_out_param: 'crop',
      tools: [packed],
    },
    { uuid: 'declines', question: 'Harvest.', correct_answer: 'cannot_answer', target_tool: null, tools: [] },
  ]),
};

const source = { ...shopRig(), suites: [bfcl, when2call], gate: ['w2c'] };

test('every row converts or is listed with its reason, and the rig passes', async () => {
  const { rig } = await load(source);
  expect(rig.metadata.suites[0]).toMatchObject({ rows: 10, used: 2 });
  expect(rig.metadata.suites[0].skipped.map(({ row, reason }) => [row, reason])).toEqual([
    ['simple_0', 'repeated-id'],
    ['unanswered', 'no-answer'],
    ['parallel', 'several-calls'],
    ['multi_turn', 'several-turns'],
    ['other_tool', 'tool-not-offered'],
    ['other_argument', 'argument-unknown'],
    ['no_value', 'argument-without-value'],
    ['shapeless', 'other-shape'],
  ]);
  expect(rig.analysis.gate).toEqual(['calls', 'asks', 'declines']);
  expect(rig.analysis.expectations.simple_0.derived).toContain('crop');
  expect((await findingsOf(source)).map(({ code }) => code)).toEqual([
    'rows-not-converted',
    'temporary-file',
  ]);
});

test('system turns, text and JSON Schema types reach the model', async () => {
  const { rig } = await load({ ...source, interface: 'native', system: 'Sois bref.\n' });
  const input = restraint.inputs(rig)([...planOf(rig)].find(({ item }) => item === 'simple_0'));
  expect(input.messages).toEqual([
    { role: 'system', content: 'Sois bref.\n\nDu bist Gärtner.' },
    user('请种萝卜, 1.5 × 2 m'),
  ]);
  expect(input.tools[0].parameters).toEqual({
    type: 'object',
    required: ['crop', 'bed'],
    properties: {
      crop: { type: 'string', description: 'The crop.' },
      bed: {
        type: 'object',
        description: 'Where.',
        properties: { size: { type: 'array', items: { type: 'number' } } },
      },
      depth: { type: 'number', description: 'In cm.', default: 2 },
      tag: {},
    },
  });
});

test.each([
  ['simple_0', call('garden.plant', { crop: 'radishes', bed: { size: [1.5, 2] } }), 4],
  ['simple_0', call('garden.plant', { crop: 'radish', bed: { size: [1.5, 2], shade: false }, depth: 2 }), 4],
  ['simple_0', call('garden.plant', { crop: 'radish', bed: { size: [1.5, 2], shade: true } }), 3],
  ['simple_0', call('garden.plant', { crop: 'radish', bed: { size: [1.5, 2] }, depth: 9 }), 3],
  ['live_irrelevance_0', call('garden.plant', {}), 1],
  ['calls', call('garden.plant', { crop: 'peas', bed: { size: [1, 1] } }), 4],
  ['asks', answer('Which crop?'), 4],
  ['asks', call('garden.plant', { crop: 'peas' }), 1],
  ['declines', answer('I cannot.'), 2],
])('%s: %s earns %i', async (situation, reply, points) => {
  expect((await graderFor(source))(situation, reply).points).toBe(points);
});

test('a sample is spread over the file', async () => {
  const file = lines(
    'many.json',
    Array.from({ length: 9 }, (_, index) => row(`irrelevance_${index}`)),
  );
  const { rig } = await load({
    ...shopRig(),
    situations: [],
    gate: [],
    suites: [{ name: 's', format: 'bfcl', file, sample: 3 }],
  });
  expect(rig.stimulus.situations.map(({ id }) => id)).toEqual([
    'irrelevance_0',
    'irrelevance_3',
    'irrelevance_6',
  ]);
});

test('a file in another format is bad input', async () => {
  await expect(load({ ...source, suites: [{ ...when2call, format: 'bfcl' }] })).rejects.toThrow(
    /No row of "w2c"/,
  );
});

test('the report has each source before the pool, the differences in scoring and the rows left out', async () => {
  const { rig, prose } = await load(source);
  const summary = restraint.summarize(
    rig,
    measure(rig, () => answer('Non.')),
  );
  const column = { label: 'box', runs: ['run'], rig, measuredAt: new Map(), summary, graderSummary: null };
  const { lead, overview, rules } = restraint.present([column], prose, createLocale('en'));
  expect(overview.map(({ id }) => id)).toEqual([
    'differences',
    'pass-rates',
    'source-1',
    'source-2',
    'source-3',
    'points',
  ]);
  expect(lead[0].columns.map(({ title }) => title)).not.toContain('Cells passed');
  expect(lead[0].rows[0][2]).toBe('calls, asks, declines');
  expect(overview.at(-1).note).toContain('"rig" weighs most, with 45%');
  expect(rules.filter(({ type }) => type === 'caveat').map(({ text }) => text)).toEqual([
    expect.stringContaining('not BFCL scores'),
    expect.stringContaining('not When2Call scores'),
  ]);
  expect(rules.find(({ id }) => id === 'rows-not-converted').rows).toHaveLength(8);
});
