import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { badInput } from '../../base/errors.ts';
import { createLocale, type Language } from '../../document/locale.ts';
import { formatOfPath, saveReport } from '../../report/files.ts';
import { FORMATS, type Format, type Report } from '../../report/report.ts';
import type { Context } from '../context.ts';
import { handler, langInput, pathInput, runInput } from '../handler.ts';
import { viewOf } from '../views.ts';

export interface ReportRequest {
  runs: string[];
  lang?: Language;
  /** Leaves out the rows of data sets. */
  withhold?: boolean;
}

export interface Destination {
  out: string;
  /** Default: by the extension of `out`. */
  format?: Format;
}

export interface Written {
  /** Absolute. A folder for CSV, unless it ends in `.csv`. */
  out: string;
  format: Format;
  files: string[];
}

const request = { runs: z.array(runInput).min(1), lang: langInput, withhold: z.boolean().default(false) };
const destination = { out: pathInput, format: z.enum(FORMATS).optional() };

export const handlers = {
  report: handler({ ...request, ...destination }, writeReport),

  /** The HTML report, for a preview. */
  reportHtml: handler(request, async (context, input): Promise<{ html: string }> => {
    return asHtml(await reportOf(context, input, 'html'));
  }),

  /** The notebook's standing page. */
  method: handler({ lang: langInput, ...destination }, (context, input): Promise<Written> => {
    return write(context, input, () => methodOf(context, input.lang));
  }),

  methodHtml: handler({ lang: langInput }, async (context, { lang }): Promise<{ html: string }> => {
    return asHtml(await methodOf(context, lang));
  }),
};

export function writeReport(context: Context, input: ReportRequest & Destination): Promise<Written> {
  return write(context, input, (format) => reportOf(context, input, format));
}

async function reportOf(context: Context, input: ReportRequest, format: Format): Promise<Report> {
  const { composeReport } = await import('../../report/compose.ts');
  const views = input.runs.map((run) => viewOf(context, run));
  return composeReport(views, {
    locale: createLocale(input.lang ?? 'en'),
    format,
    withhold: input.withhold ?? false,
  });
}

async function methodOf(context: Context, lang: Language): Promise<Report> {
  const { composeMethod } = await import('../../report/method.ts');
  return { document: composeMethod(context.notebook(), createLocale(lang)) };
}

async function asHtml(report: Report): Promise<{ html: string }> {
  const { htmlPage } = await import('../../report/formats/html/page.ts');
  return { html: htmlPage(report) };
}

async function write(
  context: Context,
  input: Destination,
  compose: (format: Format) => Promise<Report>,
): Promise<Written> {
  const out = resolve(input.out);
  const format = input.format ?? formatOfPath(out);
  const report = await compose(format);
  if (['', '-wal', '-shm'].some((suffix) => isSameFile(out, context.notebookFile + suffix)))
    throw badInput('This is the notebook itself.', 'Choose another --out.', { file: out });
  return { out, format, files: await saveReport(report, format, out) };
}

/** By inode, as links and letter case give one file several names. */
function isSameFile(a: string, b: string): boolean {
  try {
    const [first, second] = [statSync(a, { bigint: true }), statSync(b, { bigint: true })];
    return first.dev === second.dev && first.ino === second.ino;
  } catch {
    return false;
  }
}
