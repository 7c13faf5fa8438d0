import type { Table } from '../../../document/blocks.ts';
import { fractionFigure, heated } from '../../../document/figures.ts';
import { BEHAVIOUR_WORDS } from '../../../document/grade-terms.ts';
import { distinct } from '../../../base/lists.ts';
import { OWN_SOURCE, type Behaviour } from '../shapes.ts';
import type { Tally } from '../summarize/summary.ts';
import { addTallies, modelRows, type Measure, type Measured, type View } from './view.ts';

const BEHAVIOURS: readonly Behaviour[] = ['call', 'answer', 'ask', 'decline'];

/** With suites, each source stands alone before the table that pools them. */
export function sourceTables(view: View): Table[] {
  const sources = distinct(
    view.columns.flatMap(({ summary }) => summary.sources.map(({ source }) => source)),
  );
  if (sources.every((source) => source === OWN_SOURCE)) return [];
  return sources.map((source, index) => sourceTable(view, source, `source-${index + 1}`));
}

export function sourceTable(view: View, source: string, id: string): Table {
  const { locale } = view;
  const all = view.columns.flatMap(({ summary }) => summary.sources).filter((row) => row.source === source);
  const tallyOf = ({ column, result }: Measured, expected?: Behaviour): Tally =>
    addTallies(
      column.summary.sources.filter(
        (row) =>
          row.model === result.name && row.source === source && (!expected || row.expected === expected),
      ),
    );
  const behaviours = BEHAVIOURS.filter((behaviour) => all.some(({ expected }) => expected === behaviour)).map(
    (expected): Measure => ({
      title: locale.say(...BEHAVIOUR_WORDS[expected]),
      cell: (measured) => {
        const { passed, of } = tallyOf(measured, expected);
        return heated(
          fractionFigure(
            locale,
            passed,
            of,
            measured.query({ sources: [source], grade: { expected: [expected] } }),
          ),
        );
      },
    }),
  );
  const total: Measure = {
    title: locale.say('All', 'Alle'),
    cell: (measured) => {
      const { passed, of } = tallyOf(measured);
      return fractionFigure(locale, passed, of, measured.query({ sources: [source] }));
    },
  };
  const name = source === OWN_SOURCE ? locale.say("The rig's own situations", 'Eigene Lagen') : source;
  const caption = `${name}: ${locale.say('passed, by right behaviour', 'bestanden, nach richtigem Verhalten')}`;
  return {
    type: 'table',
    id,
    caption,
    ...modelRows(view, behaviours.length > 1 ? [...behaviours, total] : behaviours),
  };
}
