import type { NodeCompiler } from '@myriaddreamin/typst-ts-node-compiler';
import { messageOf, unfinished } from '../../../base/errors.ts';
import { distinct } from '../../../base/lists.ts';
import type { Document } from '../../../document/blocks.ts';
import { typstSource } from './typst.ts';

const MOST_NAMED = 8;

export async function pdfOf(document: Document): Promise<{ bytes: Uint8Array; warning?: string }> {
  const { NodeCompiler } = await import('@myriaddreamin/typst-ts-node-compiler').catch((error: unknown) => {
    throw unfinished(
      `The PDF typesetter cannot be loaded on this system: ${messageOf(error)}`,
      'Install Rigbook again with its optional dependencies, or print the HTML report.',
    );
  });
  const compiler = NodeCompiler.create();
  try {
    const source = typstSource(document);
    const lacking = withoutGlyph(compiler, distinct(source.match(/[^\0-~]/gu) ?? []));
    const isLacking = new Set(lacking);
    const compiled = compiler.compile({
      mainFileContent: source.replace(/[^\0-~]/gu, (one) => (isLacking.has(one) ? `[${codeOf(one)}]` : one)),
    });
    const { result } = compiled;
    if (result)
      return { bytes: compiler.pdf(result), ...(lacking.length > 0 && { warning: warningOf(lacking) }) };
    throw new Error(`Typst refused the report: ${JSON.stringify(compiled.takeError()?.shortDiagnostics)}`);
  } finally {
    // Its cache is global and would keep every report of a long-lived server.
    compiler.evictCache(0);
  }
}

/** The characters that no font of this system has. Typst draws them as boxes, and refuses them only in PDF/A. */
function withoutGlyph(compiler: NodeCompiler, characters: readonly string[]): string[] {
  if (characters.length === 0) return [];
  const { result } = compiler.compile({ mainFileContent: `#"${characters.join(' ')}"` });
  try {
    if (result) compiler.pdf(result, { pdfStandard: 'a-2b' });
    return [];
  } catch {
    if (characters.length === 1) return [...characters];
    const half = characters.length >> 1;
    return [characters.slice(0, half), characters.slice(half)].flatMap((some) =>
      withoutGlyph(compiler, some),
    );
  }
}

function codeOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

function warningOf(lacking: readonly string[]): string {
  const named = lacking.slice(0, MOST_NAMED).map((one) => `${one} ${codeOf(one)}`);
  return `No font of this system has ${lacking.length} of the report's characters (${named.join(', ')}${lacking.length > MOST_NAMED ? ', …' : ''}), so the PDF prints their codes. Install a font that has them, such as Noto, or use the HTML report.`;
}
