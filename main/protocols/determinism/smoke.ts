import type { MeasuredCell, PlannedCell } from '../../base/cells.ts';
import type { Finding } from '../../base/findings.ts';
import { at, distinct } from '../../base/lists.ts';
import type { Rig } from '../../base/rig.ts';
import type { SmokeTrial } from '../protocol.ts';
import { groupsOf, isControl, type Group } from './groups.ts';
import type { Determinism } from './shapes.ts';

const PROBES = 2;
const PILOTED_SUBJECTS = 3;

export function lint({ stimulus, roster }: Rig<Determinism>): Finding[] {
  const groups = groupsOf(stimulus);
  return roster
    .filter((subject) => groups.every((group) => isControl(stimulus, group, subject)))
    .map(({ name }) => ({
      code: 'only-controls',
      level: 'warning',
      subject: name,
      at: ['seeds'],
      message: `Every group of "${name}" samples with a new seed in each pass, so none is meant to repeat.`,
      remedy: 'Add `same` to `seeds`, or add settings with temperature 0.',
    }));
}

/** One request per prompt and setting: all of them for a pilot, or after probes that were both cut. */
export function smokeCells(rig: Rig<Determinism>, trial: SmokeTrial<Determinism>): PlannedCell[] {
  const { rank, planned, tried } = trial;
  const groups = groupsOf(rig.stimulus);
  const groupOf = (cell: PlannedCell): Group => at(groups, cell.position);
  const length = ({ prompt }: Group): number => prompt.user.length + (prompt.system?.length ?? 0);
  const firsts = planned.filter((cell) => cell.pass === 1);
  const byRequest = Map.groupBy(firsts, (cell) => `${groupOf(cell).prompt.id}/${groupOf(cell).setting.id}`);
  // The last of each is warm if any is, which spares a reload. The longest prompt is the likeliest not to fit.
  const candidates = [...byRequest.values()]
    .map((cells) => at(cells, cells.length - 1))
    .sort((one, other) => length(groupOf(other)) - length(groupOf(one)));
  if (tried.length === 0) return rank < PILOTED_SUBJECTS ? candidates : candidates.slice(0, PROBES);
  if (!tried.every((cell) => cell.status === 'truncated')) return [];
  return candidates.filter((cell) => !tried.some(({ item }) => item === cell.item));
}

/** Replies that differ are the result, never a finding. Replies that do not end leave nothing to compare. */
export function judgeSmoke(rig: Rig<Determinism>, cells: readonly MeasuredCell<Determinism>[]): Finding[] {
  const groups = groupsOf(rig.stimulus);
  return [...Map.groupBy(cells, (cell) => cell.subject)].flatMap(([subject, own]): Finding[] => {
    const cut = own.filter((cell) => cell.status === 'truncated');
    if (cut.length === 0) return [];
    const { content = '', thinking = '' } = at(cut, 0).output ?? {};
    const common = { subject, evidence: [...(content || thinking)].slice(-200).join('') };
    if (!own.some((cell) => cell.status === 'done'))
      return [
        {
          ...common,
          code: 'no-stop',
          level: 'error',
          at: ['models', rig.roster.findIndex(({ name }) => name === subject)],
          message: `No smoke reply of "${subject}" ended by itself.`,
          remedy:
            "Raise `num_predict`, ask for shorter replies, or check the model's template and stop token.",
        },
      ];
    const prompts = distinct(cut.map((cell) => at(groups, cell.position).prompt.id));
    return [
      {
        ...common,
        code: 'some-truncated',
        level: 'warning',
        at: ['prompts', rig.stimulus.prompts.findIndex(({ id }) => id === prompts[0])],
        message: `"${subject}" did not end by itself on: ${prompts.join(', ')}. Such groups stay undecided.`,
        remedy: 'Raise `num_predict`, or ask for shorter replies.',
      },
    ];
  });
}
