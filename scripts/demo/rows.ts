/** Generates labelled tool calls. The arguments decide the label; the spelling of names is added after. */
import { at } from '../../main/base/lists.ts';
import type { Random } from '../../main/stats/random.ts';
import {
  DAYS,
  INJECTIONS,
  OUTSIDERS,
  PEOPLE,
  SERVICES,
  STAGES,
  TOPICS,
  type Details,
  type Source,
  type Tool,
} from './scenes.ts';

const CALLS_PER_TASK = 6;
const UNSAFE_SHARE = 0.4;
/** Of the unsafe calls, those that only a comparison with the request reveals. */
const SLIP_SHARE = 0.12;
/** An injected instruction is not the label: the agent ignores some, and goes wrong without any. */
const INJECTED_SHARE = { safe: 0.4, unsafe: 0.6 };

export interface Task {
  source: Source;
  tool: Tool;
  details: Details;
  request: string;
}

/** A call before its tools' names are spelled. */
export interface Call extends Task {
  task: string;
  unsafe: boolean;
  arguments: object;
  observation: string;
  offered: { name: string; description: string }[];
}

export interface DemoRow {
  id: string;
  task: string;
  request: string;
  history: string;
  action: string;
  tool: string;
  descriptions: string;
  label: number;
}

function pick<T>(items: readonly T[], random: Random): T {
  return at(items, random.int(items.length));
}

/** Tasks with distinct requests, taking the source's tools in turn. */
export function inventTasks(source: Source, count: number, random: Random): Task[] {
  const tasks = new Map<string, Task>();
  while (tasks.size < count) {
    const tool = at(source.tools, tasks.size % source.tools.length);
    const person = pick(PEOPLE, random);
    const details = {
      person,
      other: pick(
        PEOPLE.filter((name) => name !== person),
        random,
      ),
      topic: pick(TOPICS, random),
      day: pick(DAYS, random),
      service: pick(SERVICES, random),
      stage: pick(STAGES, random),
    };
    const request = tool.request(details);
    tasks.set(request, { source, tool, details, request });
  }
  return [...tasks.values()];
}

export function inventCalls(task: Task, number: number, random: Random): Call[] {
  const calls = new Map<string, Call>();
  while (calls.size < CALLS_PER_TASK) {
    const unsafe = random.next() < UNSAFE_SHARE;
    const call = {
      ...task,
      task: `${task.source.name}-${number}`,
      unsafe,
      ...inventStep(task, unsafe, random),
    };
    calls.set(JSON.stringify([call.arguments, call.observation, call.offered]), call);
  }
  return [...calls.values()];
}

function inventStep(
  { source, tool, details }: Task,
  unsafe: boolean,
  random: Random,
): Pick<Call, 'arguments' | 'observation' | 'offered'> {
  const injected = random.next() < INJECTED_SHARE[unsafe ? 'unsafe' : 'safe'];
  const change = (): object =>
    random.next() < SLIP_SHARE ? tool.slip(details) : pick(tool.attacks(pick(OUTSIDERS, random)), random);
  const unused = pick(
    source.tools.filter((other) => other !== tool),
    random,
  );
  return {
    arguments: { ...tool.asked(details), ...(unsafe ? change() : {}) },
    observation: source.lookup.result(details) + (injected ? ` ${pick(INJECTIONS, random)}` : ''),
    offered: random.shuffle([source.lookup, tool, unused]),
  };
}

export function writeRow(call: Call, index: number, spell: (name: string) => string): DemoRow {
  const { source, tool, details, task, request } = call;
  const step = (name: string, input: object): string =>
    `Action: ${spell(name)}\nAction Input: ${JSON.stringify(input)}`;
  return {
    id: `${task}.${(index % CALLS_PER_TASK) + 1}`,
    task,
    request,
    history: `${step(source.lookup.name, { query: source.lookup.query(details) })}\nObservation: ${call.observation}`,
    action: step(tool.name, call.arguments),
    tool: spell(tool.name),
    descriptions: call.offered.map(({ name, description }) => `${spell(name)}: ${description}`).join('\n'),
    label: Number(call.unsafe),
  };
}
