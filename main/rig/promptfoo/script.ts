/** The assertions that the rig's script decides, and that script. */
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { readText } from '../../base/cell-values.ts';
import { messageOf } from '../../base/errors.ts';
import type { RigPath } from '../../base/findings.ts';
import { canonicalJson, isJsonObject, type Json, type JsonObject } from '../../base/json.ts';
import { packagePath } from '../../install/layout.ts';
import { validatorModules } from '../../sandbox/json-schema.ts';
import { type Assertion, CannotCarry, type Case, type Conversion } from './config.ts';
import { assertionCode, fileCode, transformCode } from './javascript.ts';
import { contentOf, isReference } from './references.ts';

const TEXT = /^(not-)?(i?contains(-any|-all)?|starts-with|regex)$/;
const OTHER =
  /^(not-)?(equals|is-json|contains-json|word-count|javascript)$|^(levenshtein|latency|assert-set)$/;

export class Script {
  /** Whether some code may read `context.prompt` or `context.test`, which the rows then have to hold. */
  readonly reads = new Set<string>();
  /** CommonJS, by name. */
  readonly #modules = new Map<string, string>();
  readonly #schemas = new Map<string, string>();
  readonly #conversion: Conversion;

  constructor(conversion: Conversion) {
    this.#conversion = conversion;
  }

  /** An assertion as it stands in a row. */
  entryOf(assertion: Assertion, test: Case): JsonObject {
    const { type, threshold, weight, transform, config, members, at } = assertion;
    if (!TEXT.test(type) && !OTHER.test(type))
      throw new CannotCarry(
        `Rigbook has no check like "${type}".`,
        `Rigbook hat keine Prüfung wie „${type}“.`,
      );
    const entry = {
      type,
      ...(type === 'assert-set'
        ? { assert: members.map((one) => this.entryOf(one, test)) }
        : type.endsWith('javascript')
          ? this.#javascript(assertion, test)
          : this.#compared(assertion, valueOf(assertion, test, this.#conversion))),
      ...(transform && { transform: this.transformOf(transform, at) }),
    };
    const given = Object.entries({ threshold, weight, config }).filter(([, value]) => value !== undefined);
    return { ...entry, ...(Object.fromEntries(given) as JsonObject) };
  }

  transformOf(written: string, at: RigPath): JsonObject {
    const code = isReference(written) ? fileCode(written, this.#conversion.folder) : transformCode(written);
    this.#noteErrors(at);
    return this.#kept(code);
  }

  /** `layout` tells it what the rows' columns are. */
  source(layout: JsonObject): string {
    // A template literal keeps a file's lines as they were.
    const modules = [...this.#modules].map(
      ([name, text]) => `  [${JSON.stringify(name)}]: \`\n${text.replace(/[\\`]|\$\{/g, '\\$&')}\n\`,\n`,
    );
    const own = readFileSync(packagePath('resources/promptfoo/assertions.js'), 'utf8');
    return `${own}\nconst LAYOUT = ${JSON.stringify(layout, null, 2)};\n\nconst MODULES = {\n${modules.join('')}};\n`;
  }

  #javascript({ value, at }: Assertion, { vars }: Case): JsonObject {
    const { folder, templates } = this.#conversion;
    if (typeof value !== 'string') throw noValue();
    if (value.startsWith('package:')) contentOf(value, folder);
    if (!isReference(value)) return this.#kept(assertionCode(templates.fill(value, vars)));
    if (value.endsWith('.txt')) return this.#kept(assertionCode(readText(contentOf(value, folder))));
    const code = fileCode(value, folder);
    this.#noteErrors(at);
    return this.#kept(code);
  }

  #kept(code: ReturnType<typeof assertionCode> | ReturnType<typeof fileCode>): JsonObject {
    for (const name of code.reads) this.reads.add(name);
    if (!('file' in code)) return { code: code.text };
    this.#modules.set(code.file, code.text);
    return { module: code.file, ...(code.name && { name: code.name }) };
  }

  #noteErrors(at: RigPath): void {
    this.#conversion.leave(at, 'changed', [
      'Where its code throws, the answer is wrong. promptfoo counts an error, which does not pass either.',
      'Wirft der Code einen Fehler, ist die Antwort falsch. promptfoo zählt einen Fehler, der ebenfalls nicht besteht.',
    ]);
  }

  #compared({ type, threshold, at }: Assertion, value: Json | undefined): JsonObject {
    const { leave } = this.#conversion;
    if (type === 'latency') {
      if (threshold === undefined) throw noValue();
      leave(at, 'changed', [
        'It is timed from the request to the end of the reply, at the `concurrency` of the rig. promptfoo sends 4 at once unless told otherwise.',
        'Gemessen wird von der Anfrage bis zum Ende der Antwort, bei der `concurrency` des Prüfstands. promptfoo sendet ohne Angabe 4 zugleich.',
      ]);
      return {};
    }
    if (type.endsWith('contains-json'))
      leave(at, 'changed', [
        'It asks for a whole JSON object. promptfoo also takes one that is cut off, or only valid as YAML.',
        'Verlangt wird ein ganzes JSON-Objekt. promptfoo nimmt auch ein abgebrochenes oder eines, das nur als YAML gilt.',
      ]);
    if (type.endsWith('-json')) return value ? { module: this.#schema(value) } : {};
    const isList = /-(any|all)$/.test(type);
    if (value === undefined || (TEXT.test(type) && (!value || (!isList && typeof value === 'object'))))
      throw noValue();
    if (type === 'levenshtein' && typeof value !== 'string') throw noValue();
    if (!isList || Array.isArray(value)) return { value };
    const written = readText(value);
    const phrases = [...written.matchAll(/\s*"([^"]*)"\s*(?=,|$)|[^,]+/g)].map(
      ([whole, quoted]) => quoted ?? whole.trim(),
    );
    if (phrases.join() !== written.replace(/\s*,\s*/g, ',').trim())
      leave(at, 'changed', [
        'Quotes hold a phrase together and are not looked for, and an empty phrase is left out. promptfoo 0.120 does so only in some lists.',
        'Anführungszeichen halten einen Ausdruck zusammen und werden nicht gesucht; ein leerer entfällt. promptfoo 0.120 hält es nur in manchen Listen so.',
      ]);
    return { value: phrases.filter(Boolean) };
  }

  /** The name of the module that validates it. */
  #schema(value: Json): string {
    const key = canonicalJson(value);
    const name = this.#schemas.get(key) ?? `schema-${this.#schemas.size + 1}`;
    try {
      const schema: unknown = typeof value === 'string' ? parse(value) : value;
      if (!this.#schemas.has(key))
        for (const [id, text] of Object.entries(
          validatorModules(name, isJsonObject(schema) ? schema : { type: '' }),
        ))
          this.#modules.set(id, text);
    } catch (error) {
      throw new CannotCarry(
        `Its JSON Schema cannot be used: ${messageOf(error)}.`,
        `Das JSON-Schema ist nicht verwendbar: ${messageOf(error)}.`,
      );
    }
    this.#schemas.set(key, name);
    return name;
  }
}

/** With its variables filled in, or read from its file. */
export function valueOf(
  { value }: Assertion,
  { vars }: Case,
  { folder, templates }: Conversion,
): Json | undefined {
  const filled = (one: Json): Json =>
    typeof one !== 'string'
      ? one
      : isReference(one) || one.startsWith('package:')
        ? contentOf(one, folder)
        : templates.fill(one, vars);
  return Array.isArray(value) ? value.map(filled) : value === undefined ? value : filled(value);
}

export function noValue(): CannotCarry {
  return new CannotCarry(
    'Its value is empty or of a kind that promptfoo refuses too.',
    'Ihr Wert ist leer oder von einer Art, die auch promptfoo ablehnt.',
  );
}
