import { Worker } from 'node:worker_threads';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { packagePath } from '../../main/install/layout.ts';
import { runUntil, smallReply, smallRig, smallStudy } from '../support/small-study.ts';
import { createWorkspace } from '../support/workspace.ts';

const pointsOf = ({ stdout }) => JSON.parse(stdout).models.map(({ points }) => points);

/** Holds every reply until the returned function is called. */
function hold(server) {
  const { promise, resolve } = Promise.withResolvers();
  server.reply = (request) => promise.then(() => smallReply(request));
  return resolve;
}

async function race({ server, user }, ...command) {
  const release = hold(server);
  const both = [user.run(...command, '--json'), user.run(...command, '--json')];
  const loser = await Promise.race(both);
  release();
  expect([loser.status, loser.stderr]).toEqual([1, expect.stringContaining('The machine is busy')]);
  return (await Promise.all(both)).find((ending) => ending !== loser);
}

test('of two runs started together on a new notebook, one measures and one is told why not', async () => {
  const study = await smallStudy();
  expect(pointsOf(await race(study, 'run', 'rig.yaml'))).toEqual([21, 9]);
  expect((await study.user.json('verify')).runs).toHaveLength(1);
});

test('of two resumes of one run, only one asks the missing cells', async () => {
  const study = await smallStudy();
  const { child, ended, run } = await runUntil(study, ({ model }) => model === 'hasty');
  child.kill('SIGKILL');
  await ended;
  const { done } = (await study.user.json('results', run)).cells;
  study.server.chats.length = 0;
  expect(pointsOf(await race(study, 'resume', run))).toEqual([21, 9]);
  expect(study.server.chats).toHaveLength(12 - done);
  await study.user.json('verify');
});

test('runs against two servers go on at once, and keep out one in Rigbook itself', async () => {
  const [one, other] = [await smallStudy(), await smallStudy()];
  const releases = [one, other].map(({ server }) => hold(server));
  const both = [one, other].map(({ server }) =>
    one.user.run('run', 'rig.yaml', '--json', '--host', server.url),
  );
  await expect.poll(() => Math.min(one.server.chats.length, other.server.chats.length)).toBeGreaterThan(0);
  expect((await one.user.run('demo')).stderr).toContain('The machine is busy');
  releases.forEach((release) => release());
  expect((await Promise.all(both)).flatMap(pointsOf)).toEqual([21, 9, 21, 9]);
  await one.user.json('verify');
});

test('runs of two homes can write one notebook at once', async () => {
  const [one, other] = [await smallStudy(), await smallStudy()];
  other.user.write('rig.yaml', stringify(smallRig({ study: 'other' })));
  const { promise: bothAsk, resolve } = Promise.withResolvers();
  for (const { server } of [one, other]) {
    server.reply = (request) => {
      if (one.server.chats.length > 0 && other.server.chats.length > 0) resolve();
      return bothAsk.then(() => smallReply(request));
    };
  }
  const endings = await Promise.all(
    [one, other].map(({ user }) => user.run('run', 'rig.yaml', '--json', '--notebook', one.user.notebook)),
  );
  expect(endings.flatMap(pointsOf)).toEqual([21, 9, 21, 9]);
  expect((await one.user.json('verify')).runs).toHaveLength(2);
});

test('a notebook that is created from several sides at the same instant opens for all', async () => {
  const user = createWorkspace();
  onTestFinished(user.remove);
  const [threads, rounds] = [3, 25];
  // Processes start too far apart to collide, so threads meet at a barrier.
  const opener = `
    const { workerData: { module, folder, arrived }, parentPort } = require('node:worker_threads');
    import(module).then(({ connect }) => {
      const errors = [];
      for (let round = 0; round < ${rounds}; round++) {
        Atomics.add(arrived, round, 1);
        Atomics.notify(arrived, round);
        for (let seen; (seen = Atomics.load(arrived, round)) < ${threads}; ) Atomics.wait(arrived, round, seen);
        try { connect(folder + '/' + round + '.sqlite').close(); } catch (error) { errors.push(error.message); }
      }
      parentPort.postMessage(errors);
    });`;
  const workerData = {
    module: pathToFileURL(packagePath('main/notebook/connect.ts')).href,
    folder: user.dir,
    arrived: new Int32Array(new SharedArrayBuffer(4 * rounds)),
  };
  const errors = await Promise.all(
    Array.from({ length: threads }, () => once(new Worker(opener, { eval: true, workerData }), 'message')),
  );
  expect(errors.flat(2)).toEqual([]);
});
