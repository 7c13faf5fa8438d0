/** An author's article in a bundle: its text, the page that it gave, and the figures of its sentences. */
import { z } from 'zod';
import { findRun } from '../../analysis/history.ts';
import { type RunView, type ViewOptions, viewRun } from '../../analysis/run-view.ts';
import { laterRelease } from '../../base/errors.ts';
import type { RecordOf } from '../../base/records.ts';
import type { Records } from '../../base/store.ts';
import { SUMMARY_VERSION } from '../../base/versions.ts';
import { createLocale } from '../../document/locale.ts';
import { shorten } from '../../document/plain.ts';
import { rigbookVersion } from '../../install/layout.ts';
import { protocolOf } from '../../protocols/registry.ts';
import { articleReport, type CitedFigure, composeArticle } from '../../report/article/compose.ts';
import { type ArticleSource, parseArticle, runsOf } from '../../report/article/source.ts';
import { htmlPage } from '../../report/formats/html/page.ts';
import { describeMismatch, mismatches } from '../verify/same-figures.ts';
import { ARTICLE, LIMITS, type Manifest } from './layout.ts';
import { pretty } from './lines.ts';
import type { Unpacking } from './unpack.ts';
import { Archive, BrokenZip } from './zip-reader.ts';
import { asLines, type PackedFile } from './zip-writer.ts';

const figuresSchema = z.array(
  z.object({ line: z.int(), reference: z.string(), value: z.number().nullable(), written: z.string() }),
);

interface WrittenArticle {
  page: string;
  figures: CitedFigure[];
}

export function articleFiles(
  source: ArticleSource,
  records: Records,
  manifest: Manifest,
  viewOf: (run: RecordOf<'run'>) => RunView,
): PackedFile[] {
  const { page, figures } = writeArticle(source, records, manifest, viewOf);
  return [
    {
      path: ARTICLE.source,
      description: "The author's article, with references in place of figures",
      text: () => asLines([source.text.trimEnd()]),
    },
    { path: ARTICLE.page, description: 'The article', text: () => [page] },
    {
      path: ARTICLE.figures,
      description: "The figures in the article's sentences",
      text: () => pretty(figures),
    },
  ];
}

function writeArticle(
  source: ArticleSource,
  records: Records,
  { article, studies }: Manifest,
  viewOf: (run: RecordOf<'run'>) => RunView,
): WrittenArticle {
  const withhold = studies.some(({ rowsWithheld }) => rowsWithheld);
  const runs = runsOf(source, (id) => viewOf(findRun(records, id)));
  const composed = composeArticle(source, runs, { locale: createLocale(article?.lang ?? 'en'), withhold });
  return { page: htmlPage(articleReport(composed, { format: 'html', withhold })), figures: composed.figures };
}

/** Writes the article anew from the checked records, and holds the bundle's files against that. */
export async function checkArticle(
  { archive, bundle, discrepancies }: Unpacking,
  manifest: Manifest,
): Promise<void> {
  const [text, page] = [await textOf(archive, ARTICLE.source), await textOf(archive, ARTICLE.page)];
  const listed = figuresSchema.safeParse(await archive.json(ARTICLE.figures)).data;
  if (!listed) return discrepancies.fail(ARTICLE.figures, 'It is not a list of figures.');
  const isSameRelease = manifest.rigbook === rigbookVersion();
  discrepancies.check(ARTICLE.source, () => {
    const anew = writeArticle(parseArticle(text, ARTICLE.source), bundle, manifest, (run) =>
      viewRun(bundle, run, { under: versionsIn(manifest, run.rig.kind) }),
    );
    // Another release may word a finding otherwise, but not give another value.
    const compared = (figures: CitedFigure[]): object[] =>
      figures.map((one) => (isSameRelease ? one : { ...one, written: null }));
    for (const mismatch of mismatches(compared(listed), compared(anew.figures)))
      discrepancies.fail(ARTICLE.figures, describeMismatch(mismatch));
    if (page === anew.page) return;
    if (isSameRelease) return discrepancies.fail(ARTICLE.page, firstEdit(page, anew.page));
    const lacking = firstLacking(page, anew.figures);
    if (lacking)
      return discrepancies.fail(
        ARTICLE.page,
        `It was edited: it lacks the figure ${lacking.written} of line ${lacking.line}.`,
      );
    discrepancies.unchecked.add(
      `The tables and charts of ${ARTICLE.page}: another release drew them. After \`rigbook import\`, \`rigbook article\` draws them anew from the checked figures.`,
    );
  });
}

function versionsIn({ article }: Manifest, kind: string): ViewOptions['under'] {
  if (!article) return undefined;
  const { grader, graders, summaryVersion = grader } = article;
  if (summaryVersion > SUMMARY_VERSION) throw laterRelease(`version ${summaryVersion} of the figures`);
  const [own, part] = [graders?.[kind], 'grader'];
  if (own !== undefined && own > protocolOf(kind).versions.grader)
    throw laterRelease(`version ${own} of the ${part}`);
  return { grader: own ?? grader, summaryVersion };
}

async function textOf(archive: Archive, path: string): Promise<string> {
  let text = '';
  for await (const { lines } of archive.lines(path)) {
    text += lines.map((line) => `${line}\n`).join('');
    if (text.length > LIMITS.textBytes) throw new BrokenZip(path, 'It is too large for an article.');
  }
  return text;
}

/** What a reader sees between the tags. */
function shownIn(page: string): string[] {
  return page.split(/<[^<>]*>/).filter((text) => text.trim() !== '');
}

function firstEdit(page: string, anew: string): string {
  const [found, expected] = [shownIn(page), shownIn(anew)];
  const place = expected.findIndex((text, index) => text !== found[index]);
  if (place < 0) return 'It was edited: it is not the page that the article gives.';
  const [is, should] = [found, expected].map((texts) => shorten(texts[place] ?? '', 80));
  return `It was edited: it says "${is}", but recomputing gives "${should}".`;
}

function firstLacking(page: string, figures: readonly CitedFigure[]): CitedFigure | undefined {
  const shown = shownIn(page);
  return figures.find(
    ({ value, written }) => value !== null && !shown.some((text) => text.includes(written)),
  );
}
