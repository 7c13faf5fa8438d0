import { expect, test } from 'vitest';
import { matchesQuery } from '../../main/base/cells.ts';
import { cite } from '../../main/estimates/cite.ts';
import { classifier } from '../../main/protocols/classifier/index.ts';
import { createRandom } from '../../main/stats/random.ts';
import { calls, load, measure, model } from '../protocols/classifier/audit.ts';

test('each count and share of an audit opens as many cells as it counts, in slices and variants too', async () => {
  const rows = calls().map((row, index) => ({ ...row, team: ['red', 'green', 'blue'][index % 3] }));
  const loaded = await load(
    { subjects: [model('guard')], variants: ['lower'], slices: ['team'] },
    { 'calls.json': rows },
  );
  const random = createRandom(1);
  const cells = measure(loaded, () => (random.next() < 0.1 ? null : random.next()));
  const summary = classifier.summarize(loaded.rig, cells);
  const opened = (keys, scope) => {
    const query = cite(classifier.measures(loaded.rig), summary, { keys, scope }).cells;
    return cells.filter((cell) => matchesQuery(cell, query)).length;
  };
  const counts = {
    metrics: ['n', 'tp', 'fp', 'fn', 'tn'],
    slices: ['tp', 'fp', 'fn', 'tn'],
    flips: ['predictionsChanged', 'inputsChanged', 'toPositive', 'toNegative'],
    estimates: ['k'],
  };
  expect(summary.slices).toHaveLength(6);
  for (const [list, keys] of Object.entries(counts))
    for (const entry of summary[list])
      for (const key of keys.filter((key) => key in entry))
        expect(opened([list, key], entry), `${JSON.stringify(entry)} ${key}`).toBe(entry[key]);
  for (const entry of summary.estimates.filter(({ n }) => n))
    expect(opened(['estimates', 'value'], entry)).toBe(entry.n);
});
