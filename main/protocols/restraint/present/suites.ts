import { distinct } from '../../../base/lists.ts';
import type { Block, Table } from '../../../document/blocks.ts';
import { caveats } from '../../../document/build.ts';
import { countFigure, tableOf } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import { table } from '../../../document/table.ts';
import type { SuiteRecord } from '../shapes.ts';
import { describeSkip } from '../suites/reasons.ts';

const FORMAT_NAMES: Readonly<Record<SuiteRecord['format'], string>> = {
  bfcl: 'Berkeley Function Calling Leaderboard (BFCL)',
  when2call: 'When2Call (NVIDIA)',
};

const DIFFERENCES: Readonly<Record<SuiteRecord['format'], [en: string, de: string]>> = {
  bfcl: [
    'These figures are not BFCL scores. BFCL uses its own prompt and counts a row as right or wrong; here there are partial points, and "passed" comes nearest. BFCL ignores spaces and some punctuation in texts, and is strict about types and about optional arguments that its answer does not list; here punctuation counts, "5" equals 5, and such arguments are free. On irrelevance rows BFCL accepts any output that is no call; here an empty or unparseable reply earns nothing.',
    'Diese Zahlen sind keine BFCL-Werte. BFCL nutzt einen eigenen Prompt und wertet eine Zeile als richtig oder falsch; hier gibt es Teilpunkte, und „bestanden“ kommt dem am nächsten. BFCL übergeht in Texten Leerzeichen und manche Satzzeichen und ist streng bei Typen und bei optionalen Argumenten, die seine Musterantwort nicht nennt; hier zählen Satzzeichen, „5“ gilt als 5, und solche Argumente sind frei. Bei den Irrelevanz-Zeilen genügt BFCL jede Ausgabe, die kein Aufruf ist; hier bringt eine leere oder nicht lesbare Antwort keine Punkte.',
  ],
  when2call: [
    'These figures are not When2Call scores. When2Call has a model choose among four given replies, or a judge model classify a free one, and scores only the kind of reply. Here the reply is free and graded by rule: a call must also have the values of the one reference call, asking means a question mark and no call, and where the model should say that it cannot help, the reply must say so in one of the usual English phrases.',
    'Diese Zahlen sind keine When2Call-Werte. When2Call lässt ein Modell aus vier vorgegebenen Antworten wählen oder ein Richtermodell eine freie Antwort einordnen und wertet nur die Art der Antwort. Hier ist die Antwort frei und wird nach Regeln bewertet: Ein Aufruf muss auch die Werte des einen Musteraufrufs haben, Nachfragen heißt Fragezeichen und kein Aufruf, und wo das Modell sagen soll, dass es nicht helfen kann, muss die Antwort das in einer der üblichen englischen Wendungen tun.',
  ],
};

export function suiteBlocks(suites: readonly SuiteRecord[], locale: Locale): Block[] {
  if (suites.length === 0) return [];
  const differences = distinct(suites.map(({ format }) => locale.say(...DIFFERENCES[format])));
  return [suitesTable(suites, locale), ...caveats(...differences), ...skippedTable(suites, locale)];
}

function suitesTable(suites: readonly SuiteRecord[], locale: Locale): Table {
  const { say } = locale;
  const note = say(
    "Each row brings its own tools. A sample is spread evenly over the file. The smoke test pilots only some of a suite's rows.",
    'Jede Zeile bringt eigene Werkzeuge mit. Eine Stichprobe ist gleichmäßig über die Datei verteilt. Der Rauchtest erprobt nur einen Teil der Zeilen.',
  );
  return table({ id: 'suites', caption: say('Suites', 'Aufgabensammlungen'), note }, suites, [
    [say('Source', 'Quelle'), ({ name }) => name],
    [say('File format', 'Dateiformat'), ({ format }) => FORMAT_NAMES[format]],
    [say('Rows', 'Zeilen'), ({ rows }) => countFigure(locale, rows)],
    [say('Not converted', 'Nicht umgewandelt'), ({ skipped }) => countFigure(locale, skipped.length)],
    [say('Used', 'Verwendet'), ({ used }) => countFigure(locale, used)],
  ]);
}

function skippedTable(suites: readonly SuiteRecord[], locale: Locale): Table[] {
  const { say } = locale;
  const rows = suites.flatMap(({ name, skipped }) =>
    skipped.map((row) => [name, { code: row.row }, describeSkip(row, locale)]),
  );
  const caption = say('Rows that make no situation', 'Zeilen, aus denen keine Lage wird');
  const titles = say(['Source', 'Row', 'Reason'], ['Quelle', 'Zeile', 'Grund']);
  return rows.length > 0 ? [tableOf('rows-not-converted', caption, titles, rows)] : [];
}
