import { canonicalJson } from '../../base/json.ts';
import { distinct } from '../../base/lists.ts';
import type { IdentityChange, LockedSubject } from '../../base/records.ts';
import type { Block, Table, Text } from '../../document/blocks.ts';
import { type Locale, wordFor } from '../../document/locale.ts';
import { table } from '../../document/table.ts';
import { TERMS } from '../../document/terms.ts';
import { valueCode } from '../words.ts';

/** The subjects of one lock, under the name of its machine. */
export interface Roster {
  label: string;
  subjects: readonly LockedSubject[];
}

/** In the order of `TERMS`, with unknown keys last. */
function ordered<T>(values: Record<string, T>): [key: string, value: T][] {
  const known = Object.keys(TERMS);
  const rank = (key: string): number => (known.includes(key) ? known.indexOf(key) : known.length);
  return Object.entries(values).sort(([a], [b]) => rank(a) - rank(b));
}

/** What each name stood for, its hashes, and what could not be pinned. */
export function subjectBlocks(rosters: readonly Roster[], locale: Locale): Block[] {
  const term = (key: string): string => wordFor(TERMS, key, locale);
  const model = { title: locale.say('Model', 'Modell') };
  const descriptions: Table = {
    type: 'table',
    id: 'models',
    caption: locale.say('The models behind the names', 'Die Modelle hinter den Namen'),
    columns: [model, { title: locale.say('Description', 'Beschreibung') }],
    rows: rowsOf(rosters, ({ identity, tuning }) => [
      [
        ordered({ ...identity.details, ...tuning })
          .map(([key, value]) => `${term(key)}: ${typeof value === 'string' ? value : canonicalJson(value)}`)
          .join(' · '),
      ],
    ]),
    note: runtimeNote(rosters, locale),
  };
  const hashes: Table = {
    type: 'table',
    id: 'model-hashes',
    caption: locale.say('The hashes that the lock pins', 'Die festgeschriebenen Hashwerte'),
    columns: [model, { title: locale.say('Part', 'Teil') }, { title: 'SHA-256' }],
    rows: rowsOf(rosters, ({ identity }) =>
      ordered(identity.pinned).map(([part, digest]) => [term(part), { code: digest }]),
    ),
  };
  return [...[descriptions, hashes].filter(({ rows }) => rows.length > 0), ...unpinned(rosters, locale)];
}

function runtimeNote(rosters: readonly Roster[], locale: Locale): string {
  const unknown = locale.say('(version unknown)', '(Version unbekannt)');
  const runtimeOf = ({ identity: { runtime, unpinned } }: LockedSubject): string => {
    if (runtime) return `${runtime.name} ${runtime.version ?? unknown}`;
    // Rigbook computes a baseline itself, but only reads recorded scores.
    return unpinned.includes('weights') ? locale.say('unknown software', 'unbekannter Software') : 'Rigbook';
  };
  const byMachine =
    distinct(rosters.map(({ subjects }) => JSON.stringify(subjects.map((one) => [one.name, runtimeOf(one)]))))
      .length > 1;
  const uses = rosters.flatMap(({ label, subjects }) =>
    [...Map.groupBy(subjects, runtimeOf)].map(([runtime, own]) => {
      const names = own.length < subjects.length ? own.map(({ name }) => name).join(', ') : '';
      const scope = [byMachine ? label : '', names].filter(Boolean).join(': ');
      return scope ? `${runtime} (${scope})` : runtime;
    }),
  );
  return `${locale.say('Run by', 'Ausgeführt von')} ${locale.list(distinct(uses))}.`;
}

/** A subject's rows once where all machines agree on them, else once for each version, with its machines. */
function rowsOf(rosters: readonly Roster[], describe: (subject: LockedSubject) => Text[][]): Text[][] {
  const all = rosters.flatMap(({ label, subjects }) =>
    subjects.map((subject) => ({ label, name: subject.name, rows: describe(subject) })),
  );
  return [...Map.groupBy(all, ({ name }) => name)].flatMap(([name, entries]) =>
    [...Map.groupBy(entries, ({ rows }) => JSON.stringify(rows)).values()].flatMap((alike) => {
      const where = alike.length === entries.length ? '' : ` (${alike.map(({ label }) => label).join(', ')})`;
      return (alike[0]?.rows ?? []).map((row) => [name + where, ...row]);
    }),
  );
}

function unpinned(rosters: readonly Roster[], locale: Locale): Block[] {
  const subjects = rosters
    .flatMap((roster) => roster.subjects)
    .filter(({ identity }) => identity.unpinned.length > 0);
  const byParts = Map.groupBy(subjects, ({ identity }) =>
    locale.list(identity.unpinned.map((part) => wordFor(TERMS, part, locale))),
  );
  return [...byParts].map(([parts, alike]) => {
    const names = locale.list(distinct(alike.map(({ name }) => name)));
    return {
      type: 'caveat',
      text: locale.say(
        `Not pinned for ${names}: ${parts}. A change there would go unnoticed.`,
        `Für ${names} nicht festgeschrieben: ${parts}. Eine Änderung daran bliebe unbemerkt.`,
      ),
    };
  });
}

/** What a run found changed since its study was last locked on its machine. */
export function changedSinceBlocks(
  changes: readonly IdentityChange[],
  label: string,
  locale: Locale,
): Block[] {
  const { say } = locale;
  const caption = say(
    `Changed on ${label} since this study was last locked there`,
    `Auf ${label} geändert, seit diese Studie dort zuletzt festgeschrieben wurde`,
  );
  const changed = table({ id: 'changed-since', caption }, changes, [
    [say('Concerns', 'Betrifft'), ({ subject }) => subject ?? say('the machine', 'Rechner')],
    [say('What changed', 'Geändert'), ({ what }) => wordFor(TERMS, what, locale)],
    [say('Before', 'Vorher'), ({ before }) => valueCode(before)],
    [say('Now', 'Jetzt'), ({ after }) => valueCode(after)],
  ]);
  return changes.length > 0 ? [changed] : [];
}
