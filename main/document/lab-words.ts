import type { Problem } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import { shortId } from '../base/short-id.ts';
import type { Table, Text } from './blocks.ts';
import type { Locale } from './locale.ts';
import { translated } from './messages/index.ts';

type LabProgress = Extract<Progress, { phase: 'lab' }>;

export function labProgressWords({ say, percent, list }: Locale, { machines, away }: LabProgress): string {
  const parts = machines.map(({ name, share }) => `${name} ${percent(share)}`);
  if (away.length > 0) parts.push(say(`waiting for ${list(away)}`, `warte auf ${list(away)}`));
  return parts.join(' · ');
}

export function labTable(
  machines: readonly {
    name: string;
    online: boolean;
    models: string[];
    working: { study: string; subjects: string[]; done: number; total: number } | null;
  }[],
  { say, percent }: Locale,
): Table {
  return {
    type: 'table',
    id: 'lab',
    caption: say('Machines in the lab', 'Rechner im Labor'),
    columns: [
      say('Machine', 'Rechner'),
      say('State', 'Zustand'),
      say('Measures', 'Misst'),
      say('Models', 'Modelle'),
    ].map((title) => ({ title })),
    rows: machines.map(({ name, online, models, working }) => [
      name,
      online ? { badge: 'online', tone: 'good' } : { badge: 'offline', tone: 'neutral' },
      working
        ? `${working.study} (${working.subjects.join(', ')}): ${percent(working.done / Math.max(1, working.total))}`
        : '',
      models.join(', '),
    ]),
  };
}

interface Part {
  machine: string;
  subjects: string[];
}

export function campaignTable(
  {
    runs,
    abandoned,
    notMeasured,
  }: { runs: (Part & { run: string })[]; abandoned: Part[]; notMeasured: (Part & { problems: Problem[] })[] },
  locale: Locale,
): Table {
  const { say } = locale;
  const row = ({ machine, subjects }: Part, what: Text): Text[] => [machine, subjects.join(', '), what];
  return {
    type: 'table',
    id: 'campaign',
    caption: say('Which machine measured what', 'Welcher Rechner was gemessen hat'),
    columns: [say('Machine', 'Rechner'), say('Subjects', 'Prüflinge'), say('Run', 'Lauf')].map((title) => ({
      title,
    })),
    rows: [
      ...runs.map((run) => row(run, { code: shortId(run.run) })),
      ...abandoned.map((part) => row(part, say('abandoned', 'aufgegeben'))),
      ...notMeasured.map((part) =>
        row(
          part,
          `${say('not measured', 'nicht gemessen')}. ${part.problems.map(({ message }) => translated(message, locale)).join(' ')}`,
        ),
      ),
    ],
  };
}
