import { z } from 'zod';
import { createLocale, type Language } from '../../document/locale.ts';
import { formatOfPath, type Saved, saveReport } from '../../report/files.ts';
import { FORMATS, type Format, type Report } from '../../report/report.ts';
import type { Context } from '../context.ts';
import { langInput, pathInput, runInput, task } from '../handler.ts';
import { outputFile } from '../paths.ts';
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

export interface Written extends Saved {
  /** Absolute. A folder for CSV, unless it ends in `.csv`. */
  out: string;
  format: Format;
}

const request = { runs: z.array(runInput).min(1), lang: langInput, withhold: z.boolean().default(false) };
const destination = { out: pathInput, format: z.enum(FORMATS).optional() };

export const handlers = {
  report: task({ ...request, ...destination }, writeReport),

  /** The notebook's standing page. */
  method: task({ lang: langInput, ...destination }, (context, input): Promise<Written> => {
    return write(context, input, () => methodOf(context, input.lang));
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

async function write(
  context: Context,
  input: Destination,
  compose: (format: Format) => Promise<Report>,
): Promise<Written> {
  const out = outputFile(input.out, context.notebookFile);
  const format = input.format ?? formatOfPath(out);
  return { out, format, ...(await saveReport(await compose(format), format, out, context.home)) };
}
