import { basename, dirname, extname, join } from 'node:path';
import { badInput, codeOf, messageOf, unfinished, type RigbookError } from '../base/errors.ts';
import { replaceFile } from '../install/replace-file.ts';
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
      throw writeFailure(error, path);
    }
    return path;
  });
}

function writeFailure(error: unknown, file: string): RigbookError {
  switch (codeOf(error)) {
    case 'EISDIR':
      return badInput('This is a folder.', 'Give --out the name of a file in it.', { file });
    case 'EEXIST':
    case 'ENOTDIR':
      return badInput('A file stands where this path needs a folder.', 'Choose another --out.', { file });
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
    case 'ENOENT':
    case 'ENAMETOOLONG':
      return badInput('This cannot be written.', 'Choose another --out.', { file });
    default:
      return unfinished(
        `The report could not be written: ${messageOf(error)}.`,
        'Free some space, or close the program that holds the file, and try again.',
      );
  }
}
