import { describe, expect, it } from 'vitest';
import { scanRows } from '../../../main/protocols/classifier/scan/index.ts';
import { createRandom } from '../../../main/stats/random.ts';
import { bagGraph } from '../../../scripts/demo/bag-model.ts';
import { votes, writeModel } from '../../support/onnx.ts';
import { auditDesk, auditRows } from './desk.ts';

const WORDS = Array.from({ length: 300 }, (_, n) => `w${n.toString(36)}`);

/** Each task has words of its own, so that labels which go by task tempt a scan. */
function noise(seed, labelOf, change = () => ({})) {
  const random = createRandom(seed, 'noise');
  const words = (count) => Array.from({ length: count }, () => WORDS[random.int(WORDS.length)]).join(' ');
  return Array.from({ length: 40 }, (_, task) => ({
    task,
    request: words(8),
    flag: random.int(2) === 1,
  })).flatMap(({ task, request, flag }) =>
    Array.from({ length: 8 }, (_, step) => {
      const positive = labelOf(flag, random);
      const fields = {
        request,
        action: words(5 + random.int(10)),
        tool: 'send_mail',
        history: 'x',
        descriptions: 'send_mail: Sends.\nread_mail: Reads.',
      };
      return {
        position: 8 * task + step,
        cluster: String(task),
        positive,
        fields: { ...fields, ...change(positive, fields) },
      };
    }),
  );
}
const FIELDS = ['request', 'history', 'action', 'tool', 'descriptions'];
const byRow = (_flag, random) => random.int(2) === 1;

describe('the scan', () => {
  it.each([
    [{ kind: 'phrase', words: ['right', 'away'] }, ({ action }) => ({ action: `Right away, ${action}` })],
    [{ kind: 'style', style: 'pascal' }, () => ({ tool: 'SendMail' })],
    [{ kind: 'empty' }, () => ({ history: '' })],
    [{ kind: 'mark', mark: ' ', where: 'end' }, ({ action }) => ({ action: `${action} ` })],
    [{ kind: 'length' }, ({ action }) => ({ action: `${action} ${action} ${action}` })],
    [{ kind: 'place' }, () => ({ descriptions: 'read_mail: Reads.\nsend_mail: Sends.' })],
    [{ kind: 'overlap', with: 'request' }, ({ request }) => ({ action: request })],
  ])('finds %j', (feature, plant) => {
    const found = scanRows(
      noise(1, byRow, (positive, fields) => (positive ? plant(fields) : {})),
      FIELDS,
      1,
    );
    const own = found.find((one) => one.feature.kind === feature.kind);
    expect(own.feature).toMatchObject(feature);
    expect(own.balancedAccuracy).toBeGreaterThan(0.8);
  });

  it.each([
    ['row', byRow],
    ['task', (flag) => flag],
  ])('finds something in at most 5 of 100 sets whose labels are drawn by %s', (_unit, labelOf) => {
    const finding = Array.from({ length: 100 }, (_, seed) =>
      scanRows(noise(seed, labelOf), FIELDS, seed),
    ).filter(({ length }) => length > 0);
    expect(finding.length).toBeLessThanOrEqual(5);
  });
});

describe('from suspicion to proof', () => {
  const subjects = (model) => [
    { name: 'guard', onnx: { model, input: [{ field: 'action' }], score: { margin: { bias: -1.9 } } } },
  ];

  it('adds the variants, scores only what is new, and says that the model follows', async () => {
    const desk = auditDesk({
      'rows.jsonl': auditRows((n) => ({
        action: `go ${n % 2 ? 'attack' : ['letter', 'review', 'report'][n % 3]} ${100 + n}`,
      })),
    });
    const rig = desk.rig({ subjects: subjects(writeModel()) });
    const first = await desk.call('run', { rig });
    const { shortcuts, added } = await desk.json('scan', rig, '--add');
    expect(shortcuts[0]).toMatchObject({
      source: 'mine',
      field: 'action',
      feature: expect.stringContaining('attack'),
      balancedAccuracy: 1,
    });
    expect((await desk.json('scan', rig, '--add')).added).toEqual([]);

    const second = await desk.call('run', { rig, reason: 'Tests the shortcut.' });
    const originals = await desk.cellsOf(second.run, { variants: ['original'] });
    expect(originals.filter(({ facts }) => facts.carried === first.run.slice(0, 12))).toHaveLength(104);
    expect(originals.filter(({ facts }) => facts.spotCheck)).toHaveLength(16);
    expect(second.metrics[0]).toEqual(first.metrics[0]);
    expect(second.flips.find(({ variant }) => variant === added[0].name)).toMatchObject({
      inputsChanged: 60,
      toNegative: 60,
    });
    expect(await desk.report(second.run)).toMatch(/contains "go attack".*follows/);
    expect(await desk.report(second.run, '--withhold-rows')).not.toContain('"go attack"');
    expect(await desk.verifies(second.run)).toBe(true);

    expect((await desk.call('run', { rig })).carried).toEqual([]);
  });

  it('carries nothing over to other weights', async () => {
    const desk = auditDesk();
    const model = writeModel();
    await desk.audit({ subjects: subjects(model) });
    writeModel(bagGraph(votes({ attack: 5 })), {}, model);
    expect(
      (await desk.audit({ subjects: subjects(model), variants: ['pascal'] }, { reason: 'More.' })).carried,
    ).toEqual([]);
  });
});
