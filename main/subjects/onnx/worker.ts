/** An inference thread: loads one graph and answers parcels of tasks in order. */
import { on } from 'node:events';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { messageOf } from '../../base/errors.ts';
import { UnfitSubject } from '../../base/findings.ts';
import { loadGraph, type Graph } from './graph.ts';
import type { Answer, FromWorker, Task, ToWorker, WorkerSetup } from './messages.ts';
import { decodeRequest, encodeLogits } from './raw.ts';

async function serve(port: MessagePort, setup: WorkerSetup): Promise<void> {
  const send = (message: FromWorker): void => port.postMessage(message);
  let graph: Graph;
  try {
    graph = await loadGraph(setup.graph);
  } catch (error) {
    if (!(error instanceof UnfitSubject)) throw error;
    return send({ type: 'unfit', finding: error.finding });
  }
  send({ type: 'ready', shape: graph.shape });
  for await (const [parcel] of on(port, 'message') as AsyncIterable<[ToWorker]>) {
    if (parcel === null) break;
    const wanted = (): boolean => Atomics.load(setup.round, 0) === parcel.round;
    const began = performance.now();
    const answers: Answer[][] = [];
    for (const task of parcel.tasks) answers.push(await answerTask(graph, task, wanted));
    send({ type: 'answers', answers, milliseconds: performance.now() - began });
  }
  await graph.release();
}

async function answerTask(graph: Graph, task: Task, wanted: () => boolean): Promise<Answer[]> {
  try {
    const answers = await runTask(graph, task, wanted);
    return answers ?? task.requests.map(() => null);
  } catch (error) {
    if (task.requests.length === 1) return [{ failure: messageOf(error) }];
    // One input that the graph cannot take must not fail its neighbours.
    const answers: Answer[] = [];
    for (const request of task.requests)
      answers.push(...(await answerTask(graph, { requests: [request], batch: 1 }, wanted)));
    return answers;
  }
}

/** Null if the task was called off, which is heard between any two passes through the graph. */
async function runTask(graph: Graph, task: Task, wanted: () => boolean): Promise<Uint8Array[] | null> {
  const requests = task.requests.map(decodeRequest);
  const rows: number[][] = [];
  for (const { layout, sequences } of requests)
    if (layout === 'chain') rows.push(...(await graph.runChain(sequences.values().filter(wanted))));
  const independent = requests.flatMap(({ layout, sequences }) => (layout === 'chain' ? [] : sequences));
  for (let start = 0; start < independent.length && wanted(); start += task.batch)
    rows.push(...(await graph.run(independent.slice(start, start + task.batch))));
  if (!wanted()) return null;
  return requests.map(({ sequences }) => encodeLogits(rows.splice(0, sequences.length)));
}

if (parentPort) {
  await serve(parentPort, workerData as WorkerSetup);
  parentPort.close();
}
