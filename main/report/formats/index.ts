import type { Format, Report } from '../report.ts';

export interface RenderedFile {
  /** Relative to the main file's folder, with `/`; null for the main file itself. */
  name: string | null;
  bytes: Uint8Array;
  warnings?: string[];
}

/**
 * A report's files. `mainName` is the name of the file that the user asked for: figures are named after
 * it, and for CSV it is a folder unless it ends in `.csv`.
 */
export async function renderDocument(
  report: Report,
  format: Format,
  mainName: string,
): Promise<RenderedFile[]> {
  const { document } = report;
  switch (format) {
    case 'html':
      return [textFile(null, (await import('./html/page.ts')).htmlPage(report))];
    case 'md': {
      const folder = `${mainName.replace(/(?<=.)\.\w+$/, '')}-figures`;
      const { text, figures } = (await import('./markdown.ts')).markdownPage(document, folder);
      return [textFile(null, text), ...figures.map(({ name, svg }) => textFile(`${folder}/${name}`, svg))];
    }
    case 'pdf':
      return [{ name: null, ...(await (await import('./paper/pdf.ts')).boundedPdf(report)) }];
    case 'latex':
      return [textFile(null, (await import('./paper/latex.ts')).latexSource(document))];
    case 'csv': {
      const { csvPerTable, csvOfAllTables } = await import('./csv.ts');
      if (/\.csv$/i.test(mainName)) return [textFile(null, csvOfAllTables(document))];
      return csvPerTable(document).map(({ name, text }) => textFile(`${mainName}/${name}`, text));
    }
  }
}

function textFile(name: string | null, text: string): RenderedFile {
  return { name, bytes: new TextEncoder().encode(text) };
}
