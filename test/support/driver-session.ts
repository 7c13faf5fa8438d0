import { onTestFinished } from 'vitest';
import { resolveGeneration } from '../../main/subjects/chat/generation.ts';
import { RULES } from '../../main/subjects/rules.ts';

export function chatInput(changes = {}) {
  const messages = [{ role: 'user', content: 'Hello' }];
  return {
    messages,
    tools: null,
    cold: false,
    ...changes,
    generation: resolveGeneration(changes.generation),
  };
}

/** Opens a subject as the runner does. `ask` measures one cell per input and gives every attempt. */
export async function openSession(driver, settings, surroundings) {
  const stop = new AbortController();
  const session = await driver.open(
    { name: 'subject', driver: 'tested', settings },
    {
      home: '',
      host: 'none://',
      env: {},
      location: null,
      signal: stop.signal,
      rules: RULES,
      ...surroundings,
    },
  );
  onTestFinished(() => session.close());
  async function ask(...inputs) {
    const cells = inputs.map((_, index) => ({ index }));
    const job = { cells, wanted: () => true, input: ({ index }) => inputs[index], tuning: {} };
    return (await Array.fromAsync(session.measure(job))).flat();
  }
  return { session, ask, stop };
}
