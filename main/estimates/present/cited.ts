import type { CellQuery } from '../../base/cells.ts';
import { type Json, type JsonObject, member } from '../../base/json.ts';
import type { Figure } from '../../document/blocks.ts';
import { countFigure, fractionFigure, percentFigure } from '../../document/figures.ts';
import { field, picking } from '../../document/paths.ts';
import type { EstimateView } from './view.ts';

type Key<T> = keyof T & string;
type Entry<List> = NonNullable<List> extends readonly (infer One)[] ? One : never;

/** A part of `results` that knows its place there, so that its figures have the cells and the path of an article's. */
export class Cited<T> {
  readonly value: T;
  readonly #view: EstimateView;
  readonly #path: string;
  readonly #keys: string[];
  readonly #scope: object;

  /** `path` leads to `value`, where that is not the top of `results`. */
  constructor(view: EstimateView, value: T, path = '', keys: string[] = [], scope: object = {}) {
    [this.#view, this.value, this.#path, this.#keys, this.#scope] = [view, value, path, keys, scope];
  }

  field<K extends Key<T>>(key: K): Cited<T[K]> {
    const [value, path] = [member(this.value as Json, key), this.#path ? this.#path + field(key) : key];
    return new Cited(this.#view, value as T[K], path, [...this.#keys, key], this.#scope);
  }

  /** The entries of a list, which these of their fields tell apart. */
  entries<K extends Key<T>>(list: K, ...names: Key<Entry<T[K]>>[]): Cited<Entry<T[K]>>[] {
    const inner = this.field(list);
    return ((inner.value ?? []) as JsonObject[]).map((entry) => {
      const named = Object.fromEntries(names.map((name) => [name, entry[name] as string]));
      const scope = { ...this.#scope, ...entry };
      return new Cited(this.#view, entry as Entry<T[K]>, inner.#path + picking(named), inner.#keys, scope);
    });
  }

  /** The cells that a field or measure counts, or else those that it is a share of. */
  query(key: string, asShare = false): CellQuery {
    return this.#view.query([...this.#keys, key], this.#scope, asShare);
  }

  count(key: Key<T>): Figure {
    return { ...countFigure(this.#view.locale, this.#number(key), this.query(key)), path: this.#pathOf(key) };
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
    return inner.value === undefined ? undefined : inner.#path + filter;
  }
}
