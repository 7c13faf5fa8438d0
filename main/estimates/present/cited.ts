import type { CellQuery } from '../../base/cells.ts';
import { isJsonObject, type Json, type JsonObject, member } from '../../base/json.ts';
import { keptIn } from '../../base/lists.ts';
import type { Figure } from '../../document/blocks.ts';
import { countFigure, decimalFigure, fractionFigure, percentFigure } from '../../document/figures.ts';
import { field, picking } from '../../document/paths.ts';
import { cite, DIGITS } from '../cite.ts';
import type { EstimateView } from './view.ts';

type Key<T> = keyof T & string;
type Entry<List> = NonNullable<List> extends readonly (infer One)[] ? One : never;

/** A part of `results` that knows its place there, so that its figures have the cells and the path of an article's. */
export class Cited<T> {
  readonly value: T;
  readonly #view: EstimateView;
  readonly #path: string | null;
  readonly #keys: string[];
  readonly #scope: object;
  readonly #fields = new Map<string, unknown>();

  /** `path` leads to `value`, where that is not the top of `results`. Null: no path is known. */
  constructor(
    view: EstimateView,
    value: T,
    path: string | null = '',
    keys: string[] = [],
    scope: object = {},
  ) {
    [this.#view, this.value, this.#path, this.#keys, this.#scope] = [view, value, path, keys, scope];
  }

  field<K extends Key<T>>(key: K): Cited<T[K]> {
    return keptIn(this.#fields, key, () => {
      const value = member(this.value as Json, key);
      // A map by the user's names, such as those of situations, must not pass for fields that name cells.
      const own = isJsonObject(value) ? Object.entries(value).filter(([, one]) => !isJsonObject(one)) : [];
      const path = this.#path && this.#path + field(key);
      const scope = { ...this.#scope, ...Object.fromEntries(own) };
      return new Cited(this.#view, value, path === '' ? key : path, [...this.#keys, key], scope);
    }) as Cited<T[K]>;
  }

  /** The entries of a list, which these of their fields tell apart. */
  entries<K extends Key<T>>(list: K, ...names: Key<Entry<T[K]>>[]): Cited<Entry<T[K]>>[] {
    const inner = this.field(list);
    return ((inner.value ?? []) as JsonObject[]).map((entry) => {
      const named = Object.fromEntries(
        names.flatMap((name) => (name in entry ? [[name, entry[name] as string]] : [])),
      );
      const scope = { ...this.#scope, ...entry };
      return new Cited(
        this.#view,
        entry as Entry<T[K]>,
        inner.#path && inner.#path + picking(named),
        inner.#keys,
        scope,
      );
    });
  }

  /** The cells that a field or measure counts, or else those that it is a share of. */
  query(key: string, asShare = false): CellQuery {
    return this.#view.query([...this.#keys, key], this.#scope, asShare);
  }

  /** The number that these fields lead to, as an article writes it. Null where there is none. */
  number(...keys: string[]): Figure | null {
    const found = keys.reduce(
      (one, key) => one.field(key) as Cited<JsonObject>,
      this as unknown as Cited<JsonObject>,
    );
    const value: unknown = found.value;
    if (typeof value !== 'number') return null;
    const { measures, column, locale } = this.#view;
    const { cells, digits } = cite(measures, column.summary, {
      keys: found.#keys,
      scope: found.#scope as JsonObject,
    });
    const figure = decimalFigure(locale, value, digits ?? (Number.isInteger(value) ? 0 : DIGITS));
    return { ...figure, query: { runs: column.runs, ...cells }, path: found.#path ?? undefined };
  }

  count(key: Key<T>): Figure {
    return this.number(key) ?? countFigure(this.#view.locale, 0, this.query(key));
  }

  /** "3 of 4" */
  fraction(key: Key<T>, of: Key<T>): Figure {
    const figure = fractionFigure(
      this.#view.locale,
      this.#number(key),
      this.#number(of),
      this.query(key, true),
    );
    return { ...figure, path: this.#pathOf(key, of === 'of' ? ' | of' : ` | of ${of}`) };
  }

  percent(key: Key<T>, of: Key<T>): Figure {
    const figure = percentFigure(
      this.#view.locale,
      this.#number(key),
      this.#number(of),
      this.query(key, true),
    );
    return { ...figure, path: this.#pathOf(key, ` | of ${of} | percent`) };
  }

  /** A count that `results` leaves out is zero, and has no path. */
  #number(key: Key<T>): number {
    return Number(this.field(key).value ?? 0);
  }

  #pathOf(key: Key<T>, filter = ''): string | undefined {
    const inner = this.field(key);
    return inner.value === undefined || inner.#path === null ? undefined : inner.#path + filter;
  }
}
