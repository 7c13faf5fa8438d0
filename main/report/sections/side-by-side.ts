import { distinct } from '../../base/lists.ts';
import type { Block, Text } from '../../document/blocks.ts';
import { type Field, table } from '../../document/table.ts';

export type Facts = [label: string, value: Text][];

/** One thing's facts as a list, or those of several as a table with a column each. */
export function sideBySide(id: string, caption: string, things: { title: string; facts: Facts }[]): Block[] {
  if (things.length < 2) return things.map(({ facts }) => ({ type: 'facts', items: facts }));
  const labels = distinct(things.flatMap(({ facts }) => facts.map(([label]) => label)));
  const valueOf = (facts: Facts, label: string): Text => facts.find(([own]) => own === label)?.[1] ?? '–';
  const fields = things.map(({ title, facts }): Field<string> => [title, (label) => valueOf(facts, label)]);
  return [table({ id, caption }, labels, [['', (label) => label], ...fields])];
}
