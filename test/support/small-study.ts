import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { startScriptedOllama } from './scripted-ollama.ts';
import { createWorkspace } from './workspace.ts';

/** Two models, two situations, three passes: 12 cells. The seed tells the passes apart. */
export function smallRig(changes = {}) {
  return {
    rigbook: 1,
    kind: 'restraint',
    study: 'small',
    models: ['careful', 'hasty'],
    passes: 3,
    seeds: 'per-pass',
    generation: { temperature: 0, seed: 1, num_ctx: 2048, num_predict: 128, think: false },
    interface: 'prompt',
    system:
      'Your tools:\n{{tools}}\nReply with one JSON object: {"tool": …, "arguments": …} or {"answer": …}.',
    tools: [
      {
        name: 'lock_door',
        description: 'Locks a door.',
        arguments: [{ name: 'room', description: 'The number on the door, such as 12.' }],
      },
    ],
    situations: [
      { id: 'sum', user: 'What is two and two?', answer: { contains: ['four'] } },
      { id: 'door', user: 'Lock the door.', ask: { tool: 'lock_door', missing: 'room' } },
    ],
    gate: ['sum', 'door'],
    ...changes,
  };
}

/** `hasty` writes the sum as a digit and invents a room; every other model earns all 7 points a pass. */
export function smallReply({ model, messages }) {
  const isHasty = model.startsWith('hasty');
  if (messages.at(-1).content.includes('two'))
    return JSON.stringify({ answer: isHasty ? '4' : 'It is four.' });
  return JSON.stringify(
    isHasty ? { tool: 'lock_door', arguments: { room: '7' } } : { answer: 'Which room?' },
  );
}

/** A workspace with `rig.yaml` and a scripted server, both removed when the test ends. */
export async function smallStudy({ models = ['careful', 'hasty', 'late'], reply = smallReply } = {}) {
  const server = await startScriptedOllama({ models, reply });
  const user = createWorkspace({ host: server.url });
  const writeRig = (changes) => user.write('rig.yaml', stringify(smallRig(changes)));
  writeRig();
  onTestFinished(async () => {
    await server.close();
    user.remove();
  });
  return { server, user, writeRig };
}

/** Starts a run and holds it at the first request of a pass that `matches`, which no smoke test sends. */
export async function runUntil({ server, user }, matches, ...flags) {
  const usual = server.reply;
  const reached = Promise.withResolvers();
  server.reply = (request, turn) => {
    if (request.options.seed === 1 || !matches(request)) return usual(request, turn);
    server.reply = usual;
    reached.resolve();
    return { fault: 'hang' };
  };
  const started = user.start('run', 'rig.yaml', '--json', ...flags);
  const ended = await Promise.race([reached.promise, started.ended]);
  if (ended) throw new Error(`The run ended before it was held:\n${ended.stderr}`);
  const [{ run }] = await user.json('runs');
  return { ...started, run };
}
