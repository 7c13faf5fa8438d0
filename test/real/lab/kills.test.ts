import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createRandom } from '../../../main/stats/random.ts';
import { doubles, questionsRig, rightly } from '../../protocols/questions/study.ts';
import { openLab, resultOf } from './lab.ts';

const KILLS = Number(process.env.RIGBOOK_KILLS ?? 3);
const MODELS = ['a', 'b', 'c', 'd'];

test(`${KILLS} seeded kills of a worker, the server or the asker leave each subject counted once`, async () => {
  const lab = await openLab();
  let asked = 0;
  const reply = async (request) => (asked++, await setTimeout(40), rightly(request));
  const workers = await Promise.all(['one', 'two'].map((name) => lab.join(name, { models: MODELS, reply })));
  const random = createRandom(1, 'kills');

  for (let kills = 0, number = 0; kills < KILLS; number++) {
    lab.desk.write('rig.yaml', questionsRig({ study: `sums-${number}`, models: MODELS, items: doubles(10) }));
    let asking = lab.ask('--split');
    const before = asked;
    // All three in each campaign, at moments that are counted in requests, and so fall inside it on any machine.
    for (const [turn, victim] of random.shuffle(['worker', 'server', 'asker']).entries()) {
      const moment = before + 12 * turn + 1 + random.int(12);
      await expect.poll(() => asked, { interval: 10 }).toBeGreaterThanOrEqual(moment);
      kills++;
      if (victim === 'asker') {
        asking.child.kill('SIGKILL');
        await asking.ended;
        asking = lab.ask('--split');
      } else {
        const killed = victim === 'server' ? lab.server : workers[random.int(2)];
        await killed.kill();
        killed.start();
      }
    }
    const result = resultOf(await asking.ended);
    expect(result, result.stderr).toMatchObject({ exit: 0, status: 'complete' });
    expect(result.runs.flatMap(({ subjects }) => subjects).toSorted()).toEqual(MODELS);
    const joined = await lab.desk.json('results', result.runs[0].run, '--join');
    expect(joined.joined.toSorted()).toEqual(result.runs.map(({ run }) => run).toSorted());
    expect(joined.scores.map(({ passed }) => passed)).toEqual([10, 10, 10, 10]);
  }
  await lab.desk.json('verify');
});
