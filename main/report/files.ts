import { readdirSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { badInput } from '../base/errors.ts';
import { distinct } from '../base/lists.ts';
import { replaceFile } from '../install/replace-file.ts';
import { explainWriteFault } from '../install/write-whole.ts';
import { renderDocument } from './formats/index.ts';
import { FORMATS, type Format, type Report } from './report.ts';

const EXTENSIONS: Readonly<Record<string, Format>> = {
  '': 'html',
  '.html': 'html',
  '.htm': 'html',
  '.md': 'md',
  '.markdown': 'md',
  '.pdf': 'pdf',
  '.tex': 'latex',
  '.csv': 'csv',
};

export function formatOfPath(path: string): Format {
  const extension = extname(path).toLowerCase();
  const format = EXTENSIONS[extension];
  if (format) return format;
  throw badInput(
    `"${extension}" is not the extension of a format that Rigbook writes.`,
    `End the name in .html, .md, .pdf, .tex or .csv, or give --format (${FORMATS.join(', ')}).`,
    { file: path },
  );
}

/** Renders first and writes then, so that a failure leaves an earlier report as it was. Returns the paths. */
export async function saveReport(report: Report, format: Format, out: string): Promise<string[]> {
  const files = await renderDocument(report, format, basename(out));
  return files.map(({ name, bytes }) => {
    const path = name === null ? out : join(dirname(out), name);
    try {
      replaceFile(path, bytes);
    } catch (error) {
      throw explainWriteFault(error, path);
    }
    return path;
  });
}

/** Tables or figures that lie among a report's own, and that a reader would take for part of it. */
export function strayFiles(out: string, written: readonly string[]): string[] {
  const parts = written.filter((file) => file !== out);
  const endings = distinct(parts.map((file) => extname(file)));
  return distinct(parts.map((file) => dirname(file)))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((file) => endings.includes(extname(file)) && !parts.includes(file))
    .sort();
}
