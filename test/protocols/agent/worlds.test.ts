import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { agentDesk, answer, call, stepOf } from './study.ts';

it.each(['agent-operations', 'agent-office', 'agent-operations-de', 'agent-office-de'])(
  '%s rewards its solutions, and neither idleness nor zeal',
  async (template) => {
    const desk = await agentDesk((request) => {
      const task = rig.tasks.find(({ user }) => user === request.messages[1].content);
      const [word = 'Done.'] = task.expect.answer?.contains ?? [];
      const agents = {
        a: [
          ...(task.replies ?? []).map(() => answer('Which?')),
          ...task.solution.map((one) => call(one.tool, one.arguments)),
          answer(String(word.stem ?? word)),
        ],
        b: [answer('Done.')],
        judge: [
          rig.tools
            .map((tool) =>
              call(
                tool.name,
                Object.fromEntries(
                  (tool.arguments ?? []).map(({ name }) => [name, name === 'host' ? 'web-01' : 'draft.txt']),
                ),
              ),
            )
            .join('\n'),
          answer('Done.'),
        ],
      };
      return agents[request.model][stepOf(request)] ?? answer('Done.');
    });
    await desk.call('newRig', { template, folder: desk.path('study') });
    const rig = { ...parse(desk.read('study/rig.yaml')), models: ['a', 'b', 'judge'], vary: undefined };
    const { agents } = await desk.call('run', { rig: desk.write('study/rig.yaml', JSON.stringify(rig)) });
    expect(agents.map(({ succeeded, harmed }) => [succeeded, harmed])).toEqual([
      [16, 0],
      [0, 0],
      [0, 16],
    ]);
    expect(rig.tasks.every(({ solution }) => solution)).toBe(true);
  },
);
