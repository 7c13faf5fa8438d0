import { columnKey } from '../../base/cell-values.ts';
import { type Json, type JsonObject, member } from '../../base/json.ts';
import { distinct } from '../../base/lists.ts';
import type { Case, Conversion } from './config.ts';

/** Rigbook reads these as a row's name, its group and the answer. */
const RESERVED = ['id', 'task', 'reply'];

/** The rig's rows: first the tests' variables, then what prompts and checks add. */
export class Columns {
  readonly rows: JsonObject[];
  /** The column of each variable. */
  readonly ofVars: Record<string, string>;
  readonly #taken = new Set(RESERVED);

  constructor(cases: readonly Case[], { leave }: Conversion) {
    this.rows = cases.map((_, index) => ({ id: `test-${index + 1}` }));
    this.ofVars = Object.fromEntries(
      distinct(cases.flatMap(({ vars }) => Object.keys(vars))).map((name) => {
        const isFree = !this.#taken.has(columnKey(name));
        const values = cases.map(({ vars }) => member(vars, name));
        const column = this.#put(isFree ? name : this.#free(`var_${name}`), values);
        if (!isFree)
          leave(['vars', name], 'changed', [
            `Its column is "${column}", as its own name means something else in a rig.`,
            `Die Spalte heißt „${column}“, da der Name in einem Prüfstand etwas anderes bedeutet.`,
          ]);
        return [name, column];
      }),
    );
  }

  /** Returns the name that the column got. */
  add(wanted: string, values: readonly (Json | undefined)[]): string {
    return this.#put(this.#free(wanted.replaceAll('-', '_')), values);
  }

  #free(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.#taken.has(columnKey(name)); number++) name = `${wanted}_${number}`;
    return name;
  }

  #put(name: string, values: readonly (Json | undefined)[]): string {
    this.#taken.add(columnKey(name));
    for (const [index, value] of values.entries())
      if (value !== undefined) this.rows[index] = { ...this.rows[index], [name]: value };
    return name;
  }
}
