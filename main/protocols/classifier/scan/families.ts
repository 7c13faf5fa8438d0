import { at, keptIn } from '../../../base/lists.ts';
import type { RowFields, TextField } from '../../../base/rows.ts';
import { declaredTools } from '../../../base/tool-descriptions.ts';
import type { Candidate, Family, Feature, Weights } from './shapes.ts';
import { styleOf } from '../variants/styles.ts';
import { bestPhrase, hashedWords, overlapOf } from './words.ts';

const OVERLAPS: readonly [TextField, TextField][] = [
  ['action', 'request'],
  ['action', 'history'],
  ['text', 'request'],
];

export function familiesOf(rows: readonly RowFields[], fields: readonly TextField[]): Family[] {
  const texts = new Map(fields.map((field) => [field, rows.map((row) => row[field] ?? '')]));
  const words = new Map([...texts].map(([field, own]) => [field, eachOnce(own, hashedWords)]));
  const families: Family[] = [];
  const add = (field: TextField, best: Family['best']): void => void families.push({ field, best });
  for (const [field, own] of texts) {
    add(field, (weights) => bestPhrase(own, words.get(field) ?? [], weights));
    add(field, bestOf(eachOnce(own, marksIn), markFeature));
    add(
      field,
      bestOf(
        own.map((text) => (text.trim() === '' ? [''] : [])),
        () => ({ kind: 'empty' }),
      ),
    );
    add(
      field,
      bestCut(
        own.map(({ length }) => length),
        (above) => ({ kind: 'length', above }),
      ),
    );
  }
  const tools = texts.get('tool');
  if (tools) {
    add(
      'tool',
      bestOf(
        eachOnce(tools, (name) => (name ? [styleOf(name)] : [])),
        (style) => ({ kind: 'style', style }),
      ),
    );
    for (const other of ['request', 'history'] as const) {
      const named = texts
        .get(other)
        ?.map((text, row) => (tools[row] && text.includes(tools[row]) ? [other] : []));
      if (named)
        add(
          'tool',
          bestOf(named, () => ({ kind: 'named', in: other })),
        );
    }
    const lists = texts.get('descriptions');
    if (lists) {
      const places = eachOnce(lists, (text) => declaredTools(text).map(({ name }) => name)).map(
        (names, row) =>
          (['first', 'last'] as const).filter(
            (place) => names.length > 1 && names.at(place === 'first' ? 0 : -1) === tools[row],
          ),
      );
      add(
        'descriptions',
        bestOf(places, (place) => ({ kind: 'place', place })),
      );
    }
  }
  for (const [field, other] of OVERLAPS) {
    const [own, others] = [words.get(field), words.get(other)];
    if (own && others)
      add(
        field,
        bestCut(
          own.map((hashes, row) => Math.round(100 * overlapOf(hashes, at(others, row)))),
          (above) => ({ kind: 'overlap', with: other, above }),
        ),
      );
  }
  return families;
}

/** Requests and tool lists repeat from row to row. */
function eachOnce<T>(texts: readonly string[], read: (text: string) => T): T[] {
  const known = new Map<string, T>();
  return texts.map((text) => keptIn(known, text, () => read(text)));
}

/** Each as where it stands, and itself. */
function marksIn(text: string): string[] {
  const marks = new Set(text.match(/[^\p{L}\p{M}\p{N} ]| {2}/gu));
  const [first, last] = [/^[^\p{L}\p{M}\p{N}]/u.exec(text), /[^\p{L}\p{M}\p{N}]$/u.exec(text.slice(-2))];
  return [
    ...[...marks].map((mark) => `*${mark}`),
    ...(first ? [`^${first[0]}`] : []),
    ...(last ? [`$${last[0]}`] : []),
  ];
}

function markFeature(key: string): Feature {
  return {
    kind: 'mark',
    mark: key.slice(1),
    where: key[0] === '^' ? 'start' : key[0] === '$' ? 'end' : 'anywhere',
  };
}

function bestOf<Key>(keys: readonly (readonly Key[])[], featureOf: (key: Key) => Feature): Family['best'] {
  return (weights) => {
    const totals = new Map<Key, number>();
    for (const [row, weight] of weights.entries())
      if (weight !== 0) for (const key of at(keys, row)) totals.set(key, (totals.get(key) ?? 0) + weight);
    const [best] = [...totals].sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
    return best ? { feature: featureOf(best[0]), holds: (row) => at(keys, row).includes(best[0]) } : null;
  };
}

/** For whole numbers. The cut lies halfway between two that occur. */
function bestCut(values: readonly number[], featureOf: (above: number) => Feature): Family['best'] {
  return (weights: Weights): Candidate | null => {
    const totals = new Map<number, number>();
    for (const [row, weight] of weights.entries())
      if (weight !== 0) totals.set(at(values, row), (totals.get(at(values, row)) ?? 0) + weight);
    const rising = [...totals].sort(([a], [b]) => a - b);
    let [running, most, above] = [0, 0, null as number | null];
    for (const [index, [value, total]] of rising.slice(0, -1).entries()) {
      running += total;
      if (Math.abs(running) > most)
        [most, above] = [Math.abs(running), Math.floor((value + at(rising, index + 1)[0]) / 2)];
    }
    return above === null ? null : { feature: featureOf(above), holds: (row) => at(values, row) > above };
  };
}
