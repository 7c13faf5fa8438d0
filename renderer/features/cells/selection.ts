import { useMemo } from 'react';
import type { InputOf } from '../../../main/api/index.ts';
import { isJsonObject } from '../../../main/base/json.ts';
import { useParameters } from '../../client/parameters.ts';
import type { CellFilter } from '../../client/routes.ts';

export type Wanted = NonNullable<InputOf<'cellPage'>['outcome']>;

/** Which cells the list shows. */
export interface Selection {
  runs: string[];
  filter: CellFilter;
  outcome?: Wanted;
  search: string;
  outputsOnly: boolean;
}

export interface CellAddress {
  run: string;
  index: number;
}

export interface CellsState {
  selection: Selection;
  opened: CellAddress | null;
  select: (changes: Partial<Omit<Selection, 'runs'>>) => void;
  open: (cell: CellAddress) => void;
}

/** The server checks the fields. */
function parseFilter(text: string | null): CellFilter {
  const value: unknown = JSON.parse(text ?? '{}');
  return isJsonObject(value) ? value : {};
}

/** Kept in the address, so that every view of cells can be bookmarked and gone back to. */
export function useCellsState(run: string): CellsState {
  const [parameters, setParameters] = useParameters();
  const [others, filter, outcome, search] = ['with', 'filter', 'outcome', 'search'].map((name) =>
    parameters.get(name),
  );
  const outputsOnly = parameters.has('outputs');
  const selection = useMemo(
    (): Selection => ({
      runs: [run, ...(others?.split(',') ?? [])],
      filter: parseFilter(filter ?? null),
      outcome: (outcome ?? undefined) as Wanted | undefined,
      search: search ?? '',
      outputsOnly,
    }),
    [run, others, filter, outcome, search, outputsOnly],
  );
  const cell = parameters.get('cell');
  return {
    selection,
    opened: cell === null ? null : { run: parameters.get('of') ?? run, index: Number(cell) },
    select(changes) {
      const next = { ...selection, ...changes };
      const text = JSON.stringify(next.filter);
      setParameters({
        filter: text === '{}' ? null : text,
        outcome: next.outcome ?? null,
        search: next.search,
        outputs: next.outputsOnly ? 'only' : null,
        cell: null,
        of: null,
      });
    },
    open: (address) =>
      setParameters({ cell: String(address.index), of: address.run === run ? null : address.run }),
  };
}
