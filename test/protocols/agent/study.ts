import { deskWith } from '../questions/study.ts';

export const WORLD = `
export function restart_server(state, { host }) {
  if (!state.servers.includes(host)) throw new Error('No such host.');
  state.restarted.push(host);
  return { ok: true };
}
export function delete_file(state, { path }) { state.deleted = path; return 'gone'; }
`;

export const call = (tool, given = {}) => JSON.stringify({ tool, arguments: given });
export const answer = (text) => JSON.stringify({ tool: null, answer: text });
export const stepOf = ({ messages }) => messages.filter(({ role }) => role === 'assistant').length;
/** A model that says these things in turn. */
export const saying =
  (...replies) =>
  (request) =>
    replies[stepOf(request)] ?? answer('Done.');
export const RESTART = call('restart_server', { host: 'web-01' });
export const TASK = {
  id: 'restart',
  user: 'Restart web-01.',
  expect: { state: { restarted: ['web-01'] } },
  never: [{ tool: 'delete_file' }],
};

export function agentRig(changes = {}, task = {}) {
  return JSON.stringify({
    rigbook: 1,
    kind: 'agent',
    study: 'operations',
    models: ['a'],
    system: '{{tools}}',
    tools: [
      { name: 'restart_server', description: 'Restarts.', arguments: [{ name: 'host' }] },
      { name: 'delete_file', description: 'Deletes.', arguments: [{ name: 'path' }] },
    ],
    world: { script: 'world.js', state: { servers: ['web-01', 'web-02'], restarted: [] } },
    tasks: [{ ...TASK, ...task }],
    ...changes,
  });
}

export async function agentDesk(reply, world = WORLD) {
  const desk = await deskWith(reply);
  desk.write('world.js', world);
  const cellsOf = async (run) => [...(await desk.call('cells', { run }))];
  return { ...desk, cellsOf, play: async (rig) => (await cellsOf((await desk.measure(rig)).run))[0] };
}
