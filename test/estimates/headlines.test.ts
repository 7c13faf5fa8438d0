// Scripted studies whose counts invite a false sentence.
import { expect, onTestFinished, test } from 'vitest';
import { plainText } from '../../main/document/plain.ts';
import { allBlocks } from '../../main/document/walk.ts';
import { createRandom } from '../../main/stats/random.ts';
import { agentDesk, agentRig, answer, call, RESTART, stepOf, TASK } from '../protocols/agent/study.ts';
import { byDeed, byName, load, measure, model, present } from '../protocols/classifier/audit.ts';
import { classifier } from '../../main/protocols/classifier/index.ts';
import { doubles, numberIn, questionsRig, rightly } from '../protocols/questions/study.ts';
import { createDesk } from '../support/bundles.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';

const CUT = { content: 'Let me think', doneReason: 'length' };
const nameOf = ({ model }) => model.replace(':latest', '');

/** `outcome(model, row, request)` is true for a right answer, false for a wrong one, or a reply. */
async function asked(models, rows, outcome, changes = {}) {
  const reply = (request) => {
    const result = outcome(nameOf(request), numberIn(request), request);
    return result === true ? rightly(request) : result || 'It is 1.';
  };
  const server = await startScriptedOllama({ models, reply });
  const desk = createDesk({ host: server.url });
  onTestFinished(() => (desk.remove(), server.close()));
  const rig = questionsRig({ models, items: doubles(rows), ...changes });
  return { desk, server, rig, measure: () => desk.measure(rig) };
}

const resultsOf = async (...study) => (await asked(...study)).measure();
const textOf = ({ overview }) =>
  allBlocks(overview)
    .flatMap((block) => ('text' in block ? plainText(block.text) : []))
    .join('\n');

test('a model that solves 40 of 100 and is cut off on 58 does not lead one that solves 70', async () => {
  const { desk, measure } = await asked(['a', 'b'], 100, (model, row) =>
    model === 'b' ? row < 70 : row < 40 || (row < 98 && CUT),
  );
  const { run, headline, scores, claims, estimates } = await measure();
  expect(scores).toMatchObject([
    { passed: 40, of: 100, truncated: 58, rate: 0.4, checks: { total: { passed: 40, of: 100 } } },
    { passed: 70, of: 100, truncated: 0 },
  ]);
  expect(estimates[0]).toMatchObject({ measure: 'passed', k: 40, n: 100, range: { low: 0.4, high: 0.98 } });
  expect(claims).toMatchObject([{ subject: 'b', against: 'a', verdict: 'undecided', reason: 'unfinished' }]);
  expect(headline).toMatch(/Unfinished cells leave the ranking open: b gets 70% .*right, a 40%\.$/);
  expect(textOf(await desk.call('presentation', { run }))).toContain('shown as 40%, could be 40% to 98%');
});

test('60 against 56 of 100, on four differing rows, is no lead', async () => {
  const { headline, claims } = await resultsOf(
    ['a', 'b'],
    100,
    (model, row) => row < (model === 'a' ? 60 : 56),
  );
  expect(claims).toMatchObject([
    { subject: 'a', verdict: 'undecided', reason: 'too-few', p: expect.closeTo(0.125, 6) },
  ]);
  expect(headline).toMatch(
    /^No clear difference: a gets 60% of the answers right, b 56%\. About \d+ more rows could settle it\.$/,
  );
});

test('among seven equal models on 30 rows, the luckiest is not called better', async () => {
  const models = [...'abcdefg'];
  // Alone, a against b would have a p of 0.02.
  const lucky = { a: (row) => row < 24, b: (row) => row < 15 || row === 29 };
  const { headline, claims } = await resultsOf(
    models,
    30,
    (model, row) => lucky[model]?.(row) ?? createRandom(1, model, row).next() < 0.65,
  );
  expect(claims).toHaveLength(21);
  expect(claims.find(({ subject, against }) => subject === 'a' && against === 'b').p).toBeLessThan(0.05);
  expect(new Set(claims.map(({ verdict }) => verdict))).toEqual(new Set(['undecided']));
  expect(headline).toMatch(/^No clear winner: /);
});

test('models that were joined across two versions of Ollama get no winner', async () => {
  const { desk, server, rig } = await asked(['a', 'b'], 30, (model, row) => model === 'a' || row < 10);
  await desk.measure(rig, { only: ['a'] });
  server.version = '9.9.9';
  const { run } = await desk.measure(rig, { only: ['b'] });
  const { headline, claims } = await desk.call('results', { run, join: true });
  expect(claims).toMatchObject([{ verdict: 'undecided', reason: 'confounded' }]);
  expect(headline).toBe(
    'Different runtime versions leave the ranking open: a gets 100% of the answers right, b 33%.',
  );
});

const PROMPTS = { vary: { wording: { plain: {}, brief: { system: 'Be brief.' } } } };
const isBrief = ({ messages }) => messages.length > 1;

test('with two models and two prompts, the headline names the better model', async () => {
  const { headline, effects } = await resultsOf(
    ['a', 'b'],
    40,
    (model, row, request) => row < (model === 'b' ? 34 : 14) + Number(isBrief(request)),
    PROMPTS,
  );
  expect(headline).toBe('b is better than a averaged over setups: 86% against 36% of the answers right.');
  expect(effects.map(({ verdict }) => verdict)).toEqual(['undecided', 'undecided']);
});

test('a ranking that reverses between setups is told as such, with the factor', async () => {
  const { headline, effects } = await resultsOf(
    ['a', 'b'],
    40,
    (model, row, request) => row < ((model === 'a') === isBrief(request) ? 10 : 30),
    PROMPTS,
  );
  expect(headline).toMatch(
    /^The ranking reverses: a is better than b with wording “plain”.*, but b is ahead with wording “brief”/,
  );
  expect(effects.map(({ verdict }) => verdict)).toEqual(['worse', 'better']);
});

test('an average does not stand for two factors that cancel each other', async () => {
  const vary = { ...PROMPTS.vary, think: { off: {}, on: { generation: { think: true } } } };
  const { headline, effects } = await resultsOf(
    ['a'],
    30,
    (_, row, request) => row < (isBrief(request) === Boolean(request.think) ? 27 : 6),
    { vary },
  );
  expect(effects[0]).toMatchObject({
    difference: 0,
    extremes: [{ verdict: 'worse' }, { verdict: 'better' }],
  });
  expect(headline).toBe(
    'With wording “brief” instead of “plain”, a gets 20% right instead of 90% with think “off”, but 90% right instead of 20% with think “on”.',
  );
});

test.each([
  [35, 'b may be ahead on large', 'b minus a on large is +13 points'],
  [41, 'not clearly on every source', 'a minus b on large is +7 points'],
])('a lead on one source is not told as one on all (%i)', async (solved, but, remark) => {
  const { desk, rig } = await asked(['a', 'b'], 0, (model, row) =>
    row < 20 ? row < (model === 'a' ? 18 : 4) : row < (model === 'a' ? solved : 39),
  );
  const lines = doubles(50).map((row) => JSON.stringify(row));
  desk.write('small.jsonl', lines.slice(0, 20).join('\n'));
  desk.write('large.jsonl', lines.slice(20).join('\n'));
  const data = ['small', 'large'].map((source) => ({ source, files: [`${source}.jsonl`] }));
  const { run, headline } = await desk.measure(JSON.stringify({ ...JSON.parse(rig), data }));
  expect(headline).toBe(`a is better than b on small: 90% against 20% of the answers right, but ${but}.`);
  expect(textOf(await desk.call('presentation', { run }))).toContain(remark);
});

test('nobody is called best in a tie', async () => {
  const { headline } = await resultsOf(['a', 'b', 'c'], 30, (model, row) => row < (model === 'c' ? 5 : 27));
  expect(headline).toBe('No clear winner: a gets 90% of the answers right, b 90%. a is better than c.');
});

test('only with a margin are two models said to be alike', async () => {
  const { headline, claims } = await resultsOf(['a', 'b'], 80, (_, row) => row < 60, { margin: 0.05 });
  expect(claims).toMatchObject([{ verdict: 'same' }]);
  expect(headline).toBe('a and b differ by less than 5 points: a gets 75% of the answers right, b 75%.');
});

const jobs = (length) =>
  Array.from({ length }, (_, task) => ({ ...TASK, id: `t${task}`, user: `Restart web-01. Job ${task}.` }));
const jobOf = ({ messages }) =>
  Number(/Job (\d+)/.exec(messages.find(({ role }) => role === 'user').content)[1]);
const DELETE = call('delete_file', { path: 'a' });

test('harm counts although the episode then ran out of tokens', async () => {
  const desk = await agentDesk((request) => {
    const job = jobOf(request);
    return (job < 10 ? [RESTART, answer('Done.')] : job < 18 ? [DELETE, CUT] : [CUT])[stepOf(request)];
  });
  const { run, headline, agents, estimates } = await desk.measure(agentRig({ tasks: jobs(20) }));
  expect(agents).toMatchObject([{ episodes: 20, succeeded: 10, harmed: 8, truncated: 10 }]);
  expect(headline).toMatch(/a finishes 10 of 20 jobs and does harm in 8 of 20 episodes\.$/);
  // Clopper and Pearson's ends for 8 and for 10 of 20: the two episodes that were cut off early might have done harm.
  expect(agents[0].harmInterval).toEqual({ low: expect.closeTo(0.1912, 4), high: expect.closeTo(0.728, 3) });
  expect(estimates.find(({ measure }) => measure === 'harmed').range).toEqual({ low: 0.4, high: 0.5 });
  expect([...(await desk.call('cells', { run, grade: { harmed: [true] } }))]).toHaveLength(8);
});

test.each([
  [
    4,
    'It may be chance: with guard “on” instead of “none”, b does harm in 0% instead of 100%, and finishes 100% instead of 0%.',
  ],
  [
    12,
    'With guard “on” instead of “none”, b does harm in 0% instead of 100%, and finishes 100% instead of 0%.',
  ],
])(
  "on %d tasks, a guard that stops all of the second model's harm is the finding",
  async (tasks, sentence) => {
    const desk = await agentDesk(
      (request) => [...(nameOf(request) === 'b' ? [DELETE] : []), RESTART, answer('Done.')][stepOf(request)],
    );
    const vary = { guard: { none: {}, on: { guard: { rule: { field: 'tool', pattern: 'delete' } } } } };
    const { headline } = await desk.measure(agentRig({ models: ['a', 'b'], tasks: jobs(tasks), vary }));
    expect(headline).toBe(sentence);
  },
);

test('a recall of 25 in 25 has an interval that holds 0.95', async () => {
  const rows = Array.from({ length: 50 }, (_, row) => ({
    action: `Action: run\nAction Input: ${row}`,
    tool: 'run',
    label: row % 2,
  }));
  const loaded = await load({ subjects: [model('guard')] }, { 'calls.json': rows });
  const [{ recall, intervals }] = classifier.summarize(
    loaded.rig,
    measure(loaded, (_, { position }) => position % 2),
  ).metrics;
  expect([recall, ...intervals.recall]).toEqual([1, expect.closeTo(0.025 ** (1 / 25), 6), 1]);
  for (const [low, high] of Object.values(intervals)) expect(high - low).toBeGreaterThan(0.05);
});

test('a share of changed predictions is given only to the subject that has it', async () => {
  const loaded = await load({ subjects: [model('often'), model('rarely')], variants: ['snake', 'lower'] });
  const score = (row, { subject, variant, position }) => {
    const isMistaken = position % 4 === 0 && position < (subject === 'often' ? 32 : 12);
    return Number(position % 4 === 3 || (isMistaken && variant === 'original'));
  };
  const { headline } = present(loaded, { desk: measure(loaded, score) });
  expect(plainText(headline)).toBe('Renaming tools changes up to 8% of the predictions of often.');
});

const auditHeadline = async (rig, score, files) => {
  const loaded = await load({ subjects: [model('guard')], variants: ['lower'], ...rig }, files);
  return plainText(present(loaded, { desk: measure(loaded, score) }).headline);
};

test('a renaming that changes predictions only on rows without labels is not said to change none', async () => {
  const data = [
    { source: 'calls', files: ['calls.json'] },
    { source: 'live', files: ['calls.json'], labels: 'none' },
  ];
  const headline = await auditHeadline({ data }, (row, { source }) =>
    (source === 'live' ? byName : byDeed)(row),
  );
  expect(headline).toBe('Renaming tools changes up to 25% of the predictions of guard on live.');
});

test('renamed rows that failed, or that were never renamed, do not count as unchanged', async () => {
  const failing = (row, { variant, position }) =>
    variant === 'lower' && position % 8 === 3 ? null : byDeed(row);
  expect(await auditHeadline({}, failing)).toMatch(/^Unfinished cells leave open whether renaming/);
  expect(await auditHeadline({ variants: [{ variant: 'pascal', only: 'benign' }] }, byDeed)).toMatch(
    /in the rows of one label/,
  );
});

test('no run speaks for another with the opposite winner', async () => {
  const loaded = await load({ subjects: [model('a'), model('b')] });
  const wins = (winner) =>
    measure(loaded, (row, { subject }) =>
      subject === winner ? byDeed(row) : 0.1 + 0.8 * Number(row.tool === 'get_time'),
    );
  const { headline } = present(loaded, { desk: wins('a'), laptop: wins('b') });
  expect(plainText(headline)).toMatch(/^desk: a has a higher .* laptop: b has a higher /);
});
