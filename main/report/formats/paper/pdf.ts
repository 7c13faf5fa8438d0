import { messageOf, unfinished } from '../../../base/errors.ts';
import type { Document } from '../../../document/blocks.ts';
import { typstSource } from './typst.ts';

export async function pdfOf(document: Document): Promise<Uint8Array> {
  const { NodeCompiler } = await import('@myriaddreamin/typst-ts-node-compiler').catch((error: unknown) => {
    throw unfinished(
      `The PDF typesetter cannot be loaded on this system: ${messageOf(error)}`,
      'Install Rigbook again with its optional dependencies, or print the HTML report.',
    );
  });
  const compiler = NodeCompiler.create();
  try {
    const compiled = compiler.compile({ mainFileContent: typstSource(document) });
    const { result } = compiled;
    if (result) return compiler.pdf(result);
    throw new Error(`Typst refused the report: ${JSON.stringify(compiled.takeError()?.shortDiagnostics)}`);
  } finally {
    // Its cache is global and would keep every report of a long-lived server.
    compiler.evictCache(0);
  }
}
