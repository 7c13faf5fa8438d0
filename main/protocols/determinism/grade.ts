import type { MeasuredCell } from '../../base/cells.ts';
import type { ChatOutput } from '../../base/chat.ts';
import { laterRelease } from '../../base/errors.ts';
import type { Rig } from '../../base/rig.ts';
import type { Determinism, Grade, Parting } from './shapes.ts';

export const GRADER_VERSION = 1;

/** The characters quoted on each side of a parting. */
const QUOTED = 40;

type Reply = Pick<ChatOutput, 'thinking' | 'content'>;

/** What is compared: the text exactly as it came, without timings. */
export function replyText({ thinking, content }: Reply): string {
  return JSON.stringify([thinking, content]);
}

/** Null for equal replies. */
export function partingOf(first: Reply, second: Reply): Parting | null {
  const part = first.thinking === second.thinking ? 'content' : 'thinking';
  if (first[part] === second[part]) return null;
  const [one, other] = [[...first[part]], [...second[part]]];
  let agreeing = 0;
  while (one[agreeing] === other[agreeing]) agreeing++;
  return {
    part,
    after: agreeing + (part === 'content' ? [...first.thinking].length : 0),
    shared: one.slice(Math.max(0, agreeing - QUOTED), agreeing).join(''),
    one: one.slice(agreeing, agreeing + QUOTED).join(''),
    other: other.slice(agreeing, agreeing + QUOTED).join(''),
  };
}

export function grader({
  analysis,
}: Rig<Determinism>): (cell: unknown, output: ChatOutput, first: MeasuredCell<Determinism> | null) => Grade {
  if (analysis.grader !== GRADER_VERSION)
    throw laterRelease(`version ${analysis.grader} of the determinism grader`);
  return (_cell, output, first) => {
    if (first?.status !== 'done' || !first.output) return { same: null, partsAfter: null };
    const parting = partingOf(first.output, output);
    return { same: parting === null, partsAfter: parting?.after ?? null };
  };
}
