import type { PlannedCell } from '../../base/cells.ts';
import type { RowInput, ScoreOutput } from '../../base/rows.ts';
import type { Driver, Measurement } from '../driver.ts';
import { baselineIdentity, readsText, scored, unscored, wantedLists } from './scoring.ts';
import type { RecordedSettings } from './settings.ts';

/** Passes on scores that were made elsewhere. */
export const recorded: Driver<RecordedSettings, RowInput, ScoreOutput> = {
  ...readsText<RecordedSettings>((row, { column }) => String(row.recorded?.[column])),
  open({ settings }, { signal }) {
    const { column } = settings;
    return Promise.resolve({
      // Whatever made the scores is out of sight.
      identity: { ...baselineIdentity('recorded 1', settings, { column }), unpinned: ['weights'] },
      async *measure(workload) {
        for await (const cells of wantedLists(workload, signal)) {
          yield cells.map((cell) => copyScore(cell, workload.input(cell), column));
        }
      },
      close: () => Promise.resolve(),
    });
  },
};

function copyScore(cell: PlannedCell, row: RowInput, column: string): Measurement {
  const score = row.recorded?.[column];
  if (typeof score === 'number') return scored(cell, String(score), { score });
  return unscored(cell, '', {
    code: 'score-missing',
    message: `A row has no score in the column "${column}".`,
    remedy: 'Give every row of every source a score there.',
  });
}
