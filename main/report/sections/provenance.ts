import { comparisonHeadline } from '../../analysis/compare/headline.ts';
import { compareRuns } from '../../analysis/compare/index.ts';
import { type RunView, viewRun } from '../../analysis/run-view.ts';
import { shortId } from '../../base/short-id.ts';
import type { Block } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import type { Basis } from '../basis.ts';
import { paragraph } from '../words.ts';

/** Whose runs these are, where the byline does not say, and what a reproduction found. */
export function provenance({ views, locale }: Basis, byline: readonly string[]): Block[] {
  const { say, list } = locale;
  const others = views.filter(({ prose }) => prose.authors.some((name) => !byline.includes(name)));
  const credits = [...Map.groupBy(others, ({ prose }) => list(prose.authors))].map(([who, own]) => {
    const ids = list(own.map(({ run }) => shortId(run.id)));
    return own.length === 1
      ? say(`Run ${ids} was measured by ${who}.`, `Lauf ${ids} wurde von ${who} gemessen.`)
      : say(`Runs ${ids} were measured by ${who}.`, `Die Läufe ${ids} wurden von ${who} gemessen.`);
  });
  return [
    ...views.flatMap((view) => reproduction(view, locale)),
    ...(credits.length > 0 ? [paragraph(credits.join(' '))] : []),
  ];
}

function reproduction(view: RunView, locale: Locale): Block[] {
  const { say } = locale;
  const repeated = view.run.reproduces && view.records.find('run', view.run.reproduces);
  if (!repeated) return [];
  const original = viewRun(view.records, repeated);
  const [id, theirs] = [view.run.id, repeated.id].map(shortId);
  const authors = locale.list(original.prose.authors);
  const whose = authors && say(` by ${authors}`, ` von ${authors}`);
  const date = locale.date(repeated.at);
  const comparison = compareRuns([original, view]);
  return [
    paragraph(
      { strong: say('A reproduction.', 'Eine Wiederholung.') },
      say(
        ` Run ${id} repeats run ${theirs}${whose} (${date}). `,
        ` Lauf ${id} wiederholt Lauf ${theirs}${whose} (${date}). `,
      ),
      ...comparisonHeadline(comparison, locale, say('The two runs', 'Die beiden Läufe')),
    ),
  ];
}
