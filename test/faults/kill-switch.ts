// Preloaded into a command, this counts the statements that write to the notebook and sends SIGKILL at a
// chosen one. Unlike a timer it finds the same moment on any machine, and the moment can lie inside a commit.
import { writeFileSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';

const { statement: fatal, microseconds, countFile } = JSON.parse(process.env.KILL_SWITCH);

/** The main thread is busy inside SQLite, so the signal comes from another. */
const KILLER = `
  const { parentPort, workerData: { trigger, microseconds } } = require('node:worker_threads');
  parentPort.postMessage('ready');
  Atomics.wait(trigger, 0, 0);
  Atomics.wait(trigger, 0, 1, microseconds / 1000);
  process.kill(process.pid, 'SIGKILL');`;

async function arm() {
  const trigger = new Int32Array(new SharedArrayBuffer(4));
  const killer = new Worker(KILLER, { eval: true, workerData: { trigger, microseconds } });
  await new Promise((ready) => killer.once('message', ready));
  killer.unref();
  return trigger;
}

if (isMainThread) {
  const trigger = fatal === undefined ? null : await arm();
  const waitForKill = () => Atomics.wait(trigger, 0, 1);
  let count = 0;
  const watch = (owner, method, databaseOf) => {
    const original = owner[method];
    owner[method] = function (...parameters) {
      if (!databaseOf(this).name.endsWith('notebook.sqlite')) return original.apply(this, parameters);
      if (++count === fatal) {
        Atomics.store(trigger, 0, 1);
        Atomics.notify(trigger, 0);
      } else if (count > fatal) waitForKill();
      return original.apply(this, parameters);
    };
  };
  const sample = new Database(':memory:').prepare('SELECT 1');
  watch(Object.getPrototypeOf(sample), 'run', (statement) => statement.database);
  watch(Database.prototype, 'exec', (db) => db);
  watch(Database.prototype, 'pragma', (db) => db);
  process.on('exit', () => {
    if (count >= fatal) waitForKill();
    if (countFile) writeFileSync(countFile, String(count));
  });
}
