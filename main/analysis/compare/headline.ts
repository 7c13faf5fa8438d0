import type { CellQuery } from '../../base/cells.ts';
import { at, distinct } from '../../base/lists.ts';
import type { Figure, Inline } from '../../document/blocks.ts';
import { countFigure, fractionFigure } from '../../document/figures.ts';
import type { Locale } from '../../document/locale.ts';
import { wordCount } from '../../document/plain.ts';
import { differences, turned, type DifferingCell } from './cells.ts';
import type { Comparison } from './index.ts';

const MOST_NAME_WORDS = 7;

/** Exactly these cells, side by side. */
export function queryOf({ runs }: Comparison, cells: readonly DifferingCell[]): CellQuery {
  const abreast = runs.map((_, run) => cells.map(({ indices }) => at(indices, run)));
  return { runs: runs.map(({ run }) => run), abreast };
}

/** Outputs come first: equal scores can hide that no two replies are alike. */
export function comparisonHeadline(
  comparison: Comparison,
  locale: Locale,
  who = namesOf(comparison, locale),
): Inline[] {
  const { say } = locale;
  const { cells, changed, outputs, agree, withheld, apart, runs, sameRig } = comparison;
  const named = who + (sameRig ? '' : say(', under different rigs,', ' (verschiedene Prüfstände)'));
  const what = say(...comparison.outputName);
  const left = apart.notDone + apart.notShared;
  const gave = (how: string, figure: Inline): Inline[] =>
    say(
      [`${named} gave ${how} ${what} in `, figure, ' cells.'],
      [`${named} lieferten in `, figure, ` Zellen ${how} ${what}.`],
    );
  const identical = fractionFigure(locale, agree.bytes, cells + left, {
    runs: distinct(runs.map(({ run }) => run)),
    subjects: distinct(comparison.subjects.flatMap(({ names }) => names)),
    statuses: ['done'],
  });
  const different = fractionFigure(locale, changed.length, outputs, queryOf(comparison, changed));
  const uncompared =
    cells === 0
      ? say(`${who} share no finished cell.`, `${who} haben keine fertige Zelle gemeinsam.`)
      : say(
          `${named} cannot be compared by their ${what}.`,
          `${named}: Die ${what} sind nicht vergleichbar.`,
        );
  const unfinished = say(
    ` Not every run finished ${left === 1 ? 'one' : locale.integer(left)} of the cells.`,
    ` Nicht jeder Lauf hat ${left === 1 ? 'eine' : locale.integer(left)} der Zellen abgeschlossen.`,
  );
  return [
    ...(changed.length > 0
      ? gave(say('different', 'verschiedene'), different)
      : cells > withheld
        ? gave(say('identical', 'identische'), identical)
        : [uncompared]),
    ...scoreSentence(comparison, locale),
    left > 0 && cells > 0 ? unfinished : '',
  ];
}

function scoreSentence(comparison: Comparison, locale: Locale): Inline[] {
  const { say } = locale;
  const { differing, scored, relativeScores, flipped, agree, cells } = comparison;
  const counted = (some: DifferingCell[]): Inline[] => [
    countFigure(locale, some.length, queryOf(comparison, some)),
    some.length === 1 ? say(' cell', ' Zelle') : say(' cells', ' Zellen'),
  ];
  const reread = differences(comparison).filter(({ sameParsed }) => !sameParsed);
  const answers =
    flipped === null
      ? say('answers that were read', 'gelesenen Antworten')
      : say('predictions', 'Vorhersagen');
  const ofAnswers = say(
    [` The ${answers} differ on `, ...counted(reread), '.'],
    [` Die ${answers} weichen in `, ...counted(reread), ' ab.'],
  );
  const [fixed, broken] = [true, false].map((now) => {
    const some = turned(comparison, now);
    return countFigure(locale, some.length, queryOf(comparison, some));
  }) as [Figure, Figure];
  const turns = say<Inline[]>(
    [': in the second, ', fixed, ' fixed and ', broken, ' broken'],
    [': beim zweiten ', fixed, ' behoben, ', broken, ' neu falsch'],
  );
  const ofScores = [
    ...say(
      [' Their scores differ on ', ...counted(differing)],
      [' Die Wertungen weichen in ', ...counted(differing), ' ab'],
    ),
    ...(comparison.fixed + comparison.broken > 0 ? turns : []),
    '.',
  ];
  const beyond = flipped === null ? '' : say(' beyond rounding', ' über die Rundung hinaus');
  const none = say(` No finished cell’s score differs${beyond}.`, ` Keine Wertung weicht${beyond} ab.`);
  if (relativeScores) return [];
  return [
    ...(differing.length > 0 ? ofScores : scored > 0 && agree.bytes < cells ? [none] : []),
    ...(reread.length > 0 && (flipped !== null || differing.length === 0) && scored > 0 ? ofAnswers : []),
  ];
}

function namesOf({ runs }: Comparison, locale: Locale): string {
  const names = locale.list(runs.map(({ label }) => label));
  return wordCount(names) <= MOST_NAME_WORDS
    ? names
    : locale.say(`The ${runs.length} runs`, `Die ${runs.length} Läufe`);
}
