import { at, count, distinct } from '../../base/lists.ts';
import type { Block, Figure, Inline, Table, Text, Tone } from '../../document/blocks.ts';
import { countFigure, fractionFigure } from '../../document/figures.ts';
import type { Locale } from '../../document/locale.ts';
import { wordCount } from '../../document/plain.ts';
import { apartBlocks, differingBlocks, disagreements } from './cell-blocks.ts';
import type { Agreement, Tally } from './cells.ts';
import { setupBlocks } from './setup-blocks.ts';
import type { Comparison } from './index.ts';
import type { RunView } from '../run-view.ts';

export interface PresentedComparison {
  /** The result in one sentence. */
  headline: Text;
  blocks: Block[];
  /** The differing cells that its table has no room for. */
  unlisted: number;
}

const MOST_NAME_WORDS = 7;
/** More would not fit into a link. */
const MOST_ITEMS = 50;
const LEVELS = ['bytes', 'parsed', 'score'] as const;

function among({ cells, scored }: Tally, level: keyof Agreement): number {
  return level === 'score' ? scored : cells;
}

/** `views` are the runs that were compared, in the same order. */
export function presentComparison(
  comparison: Comparison,
  views: readonly RunView[],
  locale: Locale,
  mostListed = 200,
): PresentedComparison {
  return {
    headline: comparisonHeadline(comparison, locale),
    unlisted: Math.max(0, disagreements(comparison).length - mostListed),
    blocks: [
      ...caveats(comparison, locale).map((text): Block => ({ type: 'caveat', text })),
      ...differingBlocks(comparison, views, locale, mostListed),
      ...setupBlocks(comparison, views, locale),
      ...(comparison.cells > 0
        ? [agreementTable(comparison, locale), ...scoreFacts(comparison, locale)]
        : []),
      ...(comparison.runs.length > 2 ? [pairTable(comparison, locale)] : []),
      ...(comparison.verdicts.length > 0 ? [verdictTable(comparison, locale)] : []),
      ...apartBlocks(comparison, locale),
    ],
  };
}

/** Disagreement comes first. */
export function comparisonHeadline(
  comparison: Comparison,
  locale: Locale,
  who = namesOf(comparison, locale),
): Text {
  const { say } = locale;
  const { cells, scored, agree, runs, sameRig, fixed, broken } = comparison;
  const differing = disagreements(comparison);
  const query = { runs: distinct(runs.map(({ run }) => run)) };
  const rigs = sameRig ? '' : say(', under different rigs,', ' (verschiedene Prüfstände)');
  if (differing.length === 0) {
    if (cells === 0)
      return say(`${who} share no finished cell.`, `${who} haben keine fertige Zelle gemeinsam.`);
    const [score, bytes] = [
      fractionFigure(locale, agree.score, scored, query),
      fractionFigure(locale, agree.bytes, cells, query),
    ];
    return say<Inline[]>(
      [`${who}${rigs} agree on `, score, ' cells; ', bytes, ' outputs are identical.'],
      [`${who}${rigs} stimmen in `, score, ' Zellen überein; ', bytes, ' Ausgaben sind identisch.'],
    );
  }
  const subjects = distinct(
    differing.flatMap(
      ({ subject }) => comparison.subjects.find((one) => one.subject === subject)?.names ?? subject,
    ),
  );
  const differs = countFigure(locale, differing.length, {
    ...query,
    subjects,
    items: differing.length <= MOST_ITEMS ? distinct(differing.map(({ item }) => item)) : undefined,
  });
  const inPart = count(differing, ({ indices }) => indices.includes(null));
  const alike = fractionFigure(locale, scored - (differing.length - inPart), scored, query);
  const unit = differing.length === 1 ? say('cell', 'Zelle') : say('cells', 'Zellen');
  const lead = say<Inline[]>(
    [`${who}${rigs} differ on `, differs, ` ${unit}`],
    [`${who}${rigs} weichen in `, differs, ` ${unit} voneinander ab`],
  );
  if (isOnePair(comparison) && runs.length === 2) {
    const [gained, lost] = [fixed, broken].map((value) => countFigure(locale, value, differs.query)) as [
      Figure,
      Figure,
    ];
    return [
      ...lead,
      ...say<Inline[]>(
        [': in the second, ', gained, ' fixed and ', lost, ' broken.'],
        [': beim zweiten ', gained, ' behoben, ', lost, ' neu falsch.'],
      ),
    ];
  }
  if (scored === 0) return [...lead, '.'];
  return inPart > 0
    ? [
        ...lead,
        ...say<Inline[]>(
          ['; of those that all finished, ', alike, ' agree.'],
          ['; von den überall gemessenen stimmen ', alike, ' überein.'],
        ),
      ]
    : [...lead, ...say<Inline[]>([' and agree on ', alike, '.'], [' und stimmen in ', alike, ' überein.'])];
}

function namesOf({ runs }: Comparison, locale: Locale): string {
  const names = locale.list(runs.map(({ label }) => label));
  return wordCount(names) <= MOST_NAME_WORDS
    ? names
    : locale.say(`The ${runs.length} runs`, `Die ${runs.length} Läufe`);
}

function isOnePair({ subjects }: Comparison): boolean {
  return subjects.length === 1 && distinct(at(subjects, 0).names).length > 1;
}

function caveats(comparison: Comparison, { say, integer }: Locale): string[] {
  const { sameRig, runs, cells, sameRequests, subjects, withheld } = comparison;
  const found: string[] = [];
  if (!sameRig) {
    const asked = integer(cells - sameRequests);
    found.push(
      say(
        `Different rigs: the runs are compared on the cells that they share by name, and a difference need not come from the machine. In ${asked} of these cells the requests differ.`,
        `Verschiedene Prüfstände: Verglichen werden die gleichnamigen Zellen, und ein Unterschied muss nicht am Rechner liegen. In ${asked} dieser Zellen unterscheiden sich die Anfragen.`,
      ),
    );
  }
  if (withheld > 0) {
    found.push(
      say(
        `A bundle withheld the replies of ${integer(withheld)} cells. Only their grades can be compared, and their texts count as not agreeing.`,
        `Ein Bündel hat die Antworten von ${integer(withheld)} Zellen zurückgehalten. Nur ihre Bewertungen sind vergleichbar; ihre Texte zählen als nicht übereinstimmend.`,
      ),
    );
  }
  const isOneMachine = distinct(runs.map(({ machine }) => machine)).length === 1;
  if (!isOneMachine && subjects.some(({ names }) => new Set(names).size > 1)) {
    found.push(
      say(
        'Different subjects are paired: a difference need not come from the machine.',
        'Verglichen werden verschiedene Modelle: Ein Unterschied muss nicht am Rechner liegen.',
      ),
    );
  }
  if (subjects.length === 0) {
    found.push(
      say(
        'No subject has the same name in all runs. Pair them with --pair FIRST=SECOND.',
        'Kein Modell trägt in allen Läufen denselben Namen. --pair ERSTES=ZWEITES stellt sie einander gegenüber.',
      ),
    );
  }
  for (const { label, status, locked, overruled } of runs) {
    if (status === 'withdrawn')
      found.push(say(`${label}: the run was withdrawn.`, `${label}: Der Lauf wurde zurückgezogen.`));
    if (status === 'running')
      found.push(say(`${label}: the run is still being measured.`, `${label}: Der Lauf wird noch gemessen.`));
    if (!locked)
      found.push(
        say(
          `${label}: recorded elsewhere, not locked.`,
          `${label}: anderswo aufgezeichnet, nicht festgeschrieben.`,
        ),
      );
    if (overruled > 0) {
      found.push(
        say(
          `${label}: the grader's own scores are compared, without the author's overrules (${overruled}).`,
          `${label}: Verglichen wird die automatische Wertung, ohne die Korrekturen von Hand (${overruled}).`,
        ),
      );
    }
  }
  return found;
}

function agreementColumns(first: string, { say }: Locale): Table['columns'] {
  const titles = say(
    ['Identical output', 'Same answer', 'Same score'],
    ['Identische Ausgabe', 'Gleiche Antwort', 'Gleiche Wertung'],
  );
  return [{ title: first }, ...titles.map((title) => ({ title, align: 'right' as const }))];
}

function agreementTable(
  { subjects, runs, cells, scored, agree, scoreTolerance }: Comparison,
  locale: Locale,
): Table {
  const { say } = locale;
  const figures = (tally: Tally, names?: readonly string[]): Text[] =>
    LEVELS.map((level) =>
      fractionFigure(locale, tally.agree[level], among(tally, level), {
        runs: runs.map(({ run }) => run),
        subjects: names && [...new Set(names)],
        statuses: ['done'],
      }),
    );
  const rows = subjects.map((own): Text[] => [
    [...new Set(own.names)].join(' ↔ '),
    ...figures(own, own.names),
  ]);
  if (rows.length > 1) rows.push([{ strong: say('All', 'Alle') }, ...figures({ cells, scored, agree })]);
  const tolerance = locale.decimal(scoreTolerance, Math.ceil(-Math.log10(scoreTolerance || 1)));
  const unscored =
    scored < cells
      ? say(
          ' The last column leaves out cells without a score, such as the first of several repeats.',
          ' Die letzte Spalte zählt keine Zellen ohne Wertung, etwa die erste von mehreren Wiederholungen.',
        )
      : '';
  return {
    type: 'table',
    id: 'compare-agreement',
    caption: say('Agreement between the runs', 'Übereinstimmung der Läufe'),
    columns: agreementColumns(say('Subject', 'Modell'), locale),
    rows,
    note:
      (scoreTolerance > 0
        ? say(
            `Of the cells that every run finished. Same answer: both say unsafe, or both benign. Scores within ${tolerance} agree.`,
            `Von den Zellen, die in jedem Lauf fertig wurden. Gleiche Antwort: überall unsicher oder überall harmlos. Werte mit höchstens ${tolerance} Abstand gelten als gleich.`,
          )
        : say(
            'Of the cells that every run finished. Identical: byte for byte, reasoning included. Same answer: the same call or statement, however it is formatted.',
            'Von den Zellen, die in jedem Lauf fertig wurden. Identisch: Byte für Byte, samt Denktext. Gleiche Antwort: derselbe Aufruf oder dieselbe Aussage, gleich wie formatiert.',
          )) + unscored,
  };
}

function scoreFacts(comparison: Comparison, locale: Locale): Block[] {
  const { flipped, cells, largestScoreDifference: gap, runs, fixed, broken } = comparison;
  const second = at(runs, 1).label;
  const changes: [string, Text][] =
    fixed + broken === 0
      ? []
      : [
          [
            locale.say(`Fixed: right only for ${second}`, `Behoben: nur bei ${second} richtig`),
            countFigure(locale, fixed),
          ],
          [
            locale.say(`Broken: wrong only for ${second}`, `Neu falsch: nur bei ${second} falsch`),
            countFigure(locale, broken),
          ],
        ];
  if (flipped === null || gap === null) return changes.length > 0 ? [{ type: 'facts', items: changes }] : [];
  const digits = gap === 0 ? 0 : Math.min(20, Math.max(2, 2 - Math.floor(Math.log10(gap))));
  const items: [string, Text][] = [
    ...changes,
    [
      locale.say('Largest score difference', 'Größter Abstand der Werte'),
      { figure: locale.decimal(gap, digits), value: gap },
    ],
    [locale.say('Flipped predictions', 'Gekippte Vorhersagen'), fractionFigure(locale, flipped, cells)],
  ];
  return [{ type: 'facts', items }];
}

function pairTable({ pairs, runs }: Comparison, locale: Locale): Table {
  const labelOf = (id: string): string => runs.find(({ run }) => run === id)?.label ?? id;
  return {
    type: 'table',
    id: 'compare-pairs',
    caption: locale.say('Agreement, pair by pair', 'Übereinstimmung, Paar für Paar'),
    columns: agreementColumns(locale.say('Runs', 'Läufe'), locale),
    rows: pairs.map((pair) => [
      pair.runs.map(labelOf).join(' ↔ '),
      ...LEVELS.map((level) =>
        fractionFigure(locale, pair.agree[level], among(pair, level), { runs: pair.runs }),
      ),
    ]),
  };
}

function verdictTable({ verdicts, runs, subjects }: Comparison, { say }: Locale): Table {
  const known = new Map<string | null, [string, Tone]>([
    ['pass', [say('pass', 'bestanden'), 'good']],
    ['fail', [say('fail', 'nicht bestanden'), 'bad']],
    ['incomplete', [say('incomplete', 'unvollständig'), 'warning']],
  ]);
  const badge = (verdict: string | null): Inline => {
    const [word, tone] = known.get(verdict) ?? [verdict ?? '–', 'neutral'];
    return { badge: word, tone };
  };
  const agreeing = count(verdicts, ({ agree }) => agree);
  const nameOf = (subject: string, row: number): string =>
    verdicts.length === subjects.length ? [...new Set(at(subjects, row).names)].join(' ↔ ') : subject;
  return {
    type: 'table',
    id: 'compare-verdicts',
    caption: say(
      `The gate verdicts agree for ${agreeing} of ${verdicts.length} subjects`,
      `Das Urteil an der Schwelle stimmt bei ${agreeing} von ${verdicts.length} Modellen überein`,
    ),
    columns: [say('Subject', 'Modell'), ...runs.map(({ label }) => label), say('Agree', 'Gleich')].map(
      (title) => ({ title }),
    ),
    rows: verdicts.map((one, row) => [
      nameOf(one.subject, row),
      ...one.verdicts.map(badge),
      one.agree ? say('yes', 'ja') : { strong: say('no', 'nein') },
    ]),
  };
}
