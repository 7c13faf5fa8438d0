import { onTestFinished } from 'vitest';
import { createDesk } from '../../support/bundles.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';

export const doubles = (rows) =>
  Array.from({ length: rows }, (_, n) => ({
    id: `q${n}`,
    question: `Double ${100 + n}.`,
    answer: 200 + 2 * n,
  }));
export const numberIn = ({ messages }) => Number(/Double (\d+)/.exec(messages.at(-1).content)[1]) - 100;
export const rightly = (request) => `It is ${200 + 2 * numberIn(request)}.`;

export function questionsRig(changes = {}) {
  return JSON.stringify({
    rigbook: 1,
    kind: 'questions',
    study: 'sums',
    models: ['a'],
    prompt: '{{question}}',
    items: doubles(20),
    checks: [{ name: 'total', number: { equals: '{{answer}}' } }],
    ...changes,
  });
}

/** A desk before a scripted server with the models a, b and judge. */
export async function deskWith(reply) {
  const server = await startScriptedOllama({ models: ['a', 'b', 'judge'], reply });
  const desk = createDesk({ host: server.url });
  onTestFinished(async () => {
    desk.remove();
    await server.close();
  });
  return { ...desk, server };
}
