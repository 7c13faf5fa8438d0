import type { RigChange } from '../../base/records.ts';
import type { Block, Text } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import { shorten } from '../../document/plain.ts';
import type { Difference } from './setup.ts';
import type { Comparison } from './index.ts';
import type { RunView } from '../run-view.ts';

const MOST_RIG_CHANGES = 12;
const LONGEST_VALUE = 160;

/** What differs in rig, weights, runtime and hardware. It comes first, as it explains all that follows. */
export function setupBlocks(comparison: Comparison, views: readonly RunView[], locale: Locale): Block[] {
  const { say } = locale;
  const { differences, sameRig, subjects } = comparison;
  const [same, differs] = say(['the same', 'different'], ['gleich', 'verschieden']);
  const unknown = say('not known for every run', 'nicht für jeden Lauf bekannt');
  const state = (found: readonly unknown[], isKnown: boolean): Text =>
    !isKnown ? unknown : found.length > 0 ? { strong: differs } : same;
  const allLocked = views.every(({ lock }) => lock);
  const weights = state(differences.weights, allLocked && subjects.length > 0);
  const unpinned = locale.list(differences.unpinned);
  const items: [string, Text][] = [
    [say('Rig', 'Prüfstand'), sameRig ? same : { strong: differs }],
    [
      say('Weights', 'Gewichte'),
      weights === same && unpinned
        ? say(
            `no difference seen; not pinned for ${unpinned}`,
            `kein Unterschied erkennbar; nicht festgehalten für ${unpinned}`,
          )
        : weights,
    ],
    [say('Runtime', 'Laufzeitumgebung'), state(differences.runtime, allLocked)],
    [
      'Hardware',
      state(
        differences.hardware,
        views.every(({ lock }) => lock?.serving.machine),
      ),
    ],
  ];
  return [{ type: 'facts', items }, ...rigTable(comparison, locale), ...differenceTable(comparison, locale)];
}

function rigTable({ differences, runs }: Comparison, { say }: Locale): Block[] {
  if (differences.rig.length === 0) return [];
  const parts: Record<RigChange['part'], string> = {
    kind: say('kind', 'Art'),
    stimulus: say('stimulus', 'Eingaben'),
    analysis: say('analysis', 'Auswertung'),
    roster: say('roster', 'Modelle'),
  };
  const value = (text: string | null): Text => (text === null ? '–' : { code: brief(text) });
  const more = differences.rig.length - MOST_RIG_CHANGES;
  const titles = [
    say('Part', 'Teil'),
    say('Place', 'Stelle'),
    runs[0]?.label ?? '',
    say('Other run', 'Anderer Lauf'),
    say('There', 'Dort'),
  ];
  return [
    {
      type: 'table',
      id: 'compare-rigs',
      caption: say('How the rigs differ', 'Worin sich die Prüfstände unterscheiden'),
      columns: titles.map((title) => ({ title })),
      rows: differences.rig
        .slice(0, MOST_RIG_CHANGES)
        .map(({ run, part, path, before, after }) => [
          parts[part],
          { code: path },
          value(before),
          runs.find((other) => other.run === run)?.label ?? '',
          value(after),
        ]),
      note: more > 0 ? say(`And ${more} more.`, `Und ${more} weitere.`) : undefined,
    },
  ];
}

function differenceTable({ differences, runs }: Comparison, { say }: Locale): Block[] {
  const german = new Map([
    ['weights', 'Gewichte'],
    ['template', 'Vorlage'],
    ['parameters', 'Parameter'],
    ['OS', 'Betriebssystem'],
    ['GPU driver', 'GPU-Treiber'],
    ['none', 'keine'],
  ]);
  const word = (text: string): string => say(text, german.get(text) ?? text);
  const rowOf = ({ subject, what, values }: Difference): Text[] => [
    subject === null ? word(what) : `${subject}: ${word(what)}`,
    ...values.map((value) => (value === null ? say('unknown', 'unbekannt') : brief(word(value)))),
  ];
  const rows = [...differences.weights, ...differences.runtime, ...differences.hardware].map(rowOf);
  if (rows.length === 0) return [];
  return [
    {
      type: 'table',
      id: 'compare-setups',
      caption: say(
        'What differs in weights, runtime and hardware',
        'Unterschiede in Gewichten, Laufzeitumgebung und Hardware',
      ),
      columns: [say('What', 'Was'), ...runs.map(({ label }) => label)].map((title) => ({ title })),
      rows,
    },
  ];
}

function brief(text: string): string {
  return shorten(text.replace(/\b([0-9a-f]{12})[0-9a-f]{52}\b/g, '$1'), LONGEST_VALUE);
}
