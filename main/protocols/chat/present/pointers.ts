import { type CellKey, queryOfCell } from '../../../base/cells.ts';
import type { Block, Text, Tone } from '../../../document/blocks.ts';
import { joined } from '../../../document/build.ts';

/** It points at the cells; the report quotes them, as only it has the rows. */
export function pointers(
  opening: string,
  runs: string[],
  examples: (CellKey & { badge: string; tone: Tone })[],
): Block[] {
  const all = examples.map(({ badge, tone, ...key }): Text => [
    { badge, tone, query: { ...queryOfCell('', key), runs } },
    `: ${key.subject}, ${key.item}`,
  ]);
  return all.length > 0 ? [{ type: 'paragraph', text: [opening, ...joined(all, '; '), '.'] }] : [];
}
