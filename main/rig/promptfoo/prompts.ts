import { parse as parseCsv } from 'csv-parse/sync';
import { parse } from 'yaml';
import { z } from 'zod';
import { readText } from '../../base/cell-values.ts';
import type { RigPath } from '../../base/findings.ts';
import { isJsonObject, type Json, type JsonObject, member } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import { readTextFile } from '../files.ts';
import { CannotCarry, carried, type Case, type Conversion, leaveOthers } from './config.ts';
import { contentOf, filesOf, isReference, isStructured } from './references.ts';
import { unlessUnclosed } from './templates.ts';

export interface Messages {
  system: string;
  prompt: string;
}

/** What promptfoo would send, and the text that it makes of it for assertions. */
export type Asked = Messages & { whole: string };

export interface Prompt {
  at: RigPath;
  label: string | null;
  /** With its placeholders. Null where only filling it shows its messages. */
  written: Messages | null;
  asked: Map<Case, Asked>;
}

const FILE =
  /^(file:\/\/|exec:|(portkey|langfuse|helicone):\/\/)|^[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py|sh|rb)(:[\w.]+)?$|^[\w./-]*\/\*+$/;

const text = z.union([
  z.string(),
  z
    .tuple([z.object({ type: z.enum(['text', 'input_text']), text: z.string() })])
    .transform(([part]) => part.text),
]);
const chatSchema = z.array(z.object({ role: z.string(), content: text.nullable().catch(null) })).min(1);

/** The prompts that can be filled, and the cases for which all of those can. */
export function promptsOf(
  given: Json | undefined,
  cases: Case[],
  conversion: Conversion,
): [Prompt[], Case[]] {
  const entries = isJsonObject(given)
    ? Object.entries(given).map(([id, label]) => ({ id, label }))
    : [given ?? '{{prompt}}'].flat();
  const prompts = entries.flatMap((entry, index) => {
    const place = ['prompts', index];
    if (isJsonObject(entry)) leaveOthers(entry, ['id', 'raw', 'label'], place, conversion);
    const written = readText(isJsonObject(entry) ? (member(entry, 'raw') ?? entry.id) : entry);
    const label = readText(member(entry, 'label')) || null;
    return carried(place, 'prompt', conversion, () =>
      FILE.test(written)
        ? filesOf(written, conversion.folder).flatMap((file) => textsIn(file, conversion))
        : [written],
    ).flatMap((raw) =>
      carried(place, 'prompt', conversion, (): Prompt[] => [
        { at: place, label, written: writtenIn(raw), asked: askedOf(raw, cases, conversion) },
      ]),
    );
  });
  return [prompts, cases.filter((one) => prompts.every(({ asked }) => asked.has(one)))];
}

function textsIn(file: string, { folder }: Conversion): string[] {
  const content = readTextFile(file);
  const lines = content.split(/\r?\n/);
  if (/\.txt$/i.test(file))
    return lines
      .join('\n')
      .split(/^[ \t]*---[ \t]*$/m)
      .map((part) => part.trim())
      .filter(Boolean);
  if (/\.jsonl$/i.test(file)) return lines.filter(Boolean);
  if (/\.csv$/i.test(file)) return promptsInTable(content, lines);
  const value = isStructured(file) ? parsed(content, /\.json$/i.test(file) ? JSON.parse : yaml) : undefined;
  if (value === undefined) return [content];
  return [JSON.stringify(withTexts(value, (one) => (isReference(one) ? contentOf(one, folder) : one)))];
}

/** Under the heading "prompt", or else one to a line. */
function promptsInTable(content: string, lines: readonly string[]): string[] {
  const options = { columns: true, relax_quotes: true, skip_empty_lines: true, trim: true };
  const rows = content.includes(',') ? parsed(content, (text) => parseCsv(text, options)) : undefined;
  const texts = Array.isArray(rows)
    ? rows.map((row) => readText(member(row, 'prompt'))).filter(Boolean)
    : lines.filter((line) => line.trim()).filter((line, index) => index > 0 || !/^\s*prompt\s*$/i.test(line));
  if (texts.length > 0) return texts;
  throw new CannotCarry('Its table has no column "prompt".', 'Die Tabelle hat keine Spalte „prompt“.');
}

function askedOf(raw: string, cases: readonly Case[], conversion: Conversion): Map<Case, Asked> {
  const results = filledFor(raw, cases, conversion).map((whole) => {
    if (typeof whole !== 'string') return whole;
    const messages = messagesIn(whole);
    return messages
      ? { ...messages, whole }
      : new CannotCarry(
          'Only a system prompt and one message of text are carried over.',
          'Übernommen werden nur ein Systemprompt und eine Nachricht aus Text.',
        );
  });
  const faults = results.filter((result) => result instanceof CannotCarry);
  if (faults[0] && faults.length === cases.length) throw faults[0];
  const asked = new Map<Case, Asked>();
  for (const [index, result] of results.entries())
    if (result instanceof CannotCarry) conversion.leave(at(cases, index).at, 'test', result.why);
    else asked.set(at(cases, index), result);
  return asked;
}

/** A prompt that is JSON has each of its texts filled. Any other is filled whole, after its variables. */
function filledFor(raw: string, cases: readonly Case[], { templates }: Conversion): (string | CannotCarry)[] {
  const framed = cases.map(({ options: { prefix = '', suffix = '' }, vars }) => {
    const template = prefix + raw + suffix;
    const json = parsed(template, JSON.parse);
    return { isJson: json !== undefined, value: json ?? unlessUnclosed(template), vars };
  });
  const fillEach = (items: readonly { value: Json; vars: JsonObject }[]): (Json | CannotCarry)[] => {
    const fillings = items.map(({ value, vars }) => {
      const own: { template: string; vars: JsonObject }[] = [];
      withTexts(value, (template) => own.push({ template, vars }));
      return own;
    });
    const texts = templates.fillAll(fillings.flat()).values();
    return items.map(({ value }, index) => {
      const own = at(fillings, index).map(() => texts.next().value);
      return own.find((one) => one instanceof CannotCarry) ?? withTexts(value, () => own.shift() as string);
    });
  };
  const inner = fillEach(
    framed.map(({ isJson, vars }) => {
      const texts = Object.entries(isJson ? {} : vars).filter(([, value]) => typeof value === 'string');
      return { vars, value: withTexts(Object.fromEntries(texts), unlessUnclosed) };
    }),
  );
  const wholes = fillEach(
    framed.map(({ value, vars }, index) => {
      const own = at(inner, index);
      return own instanceof CannotCarry
        ? { value: null, vars }
        : { value, vars: { ...vars, ...(own as JsonObject) } };
    }),
  );
  return wholes.map((whole, index) => {
    const fault = [inner[index], whole].find((one) => one instanceof CannotCarry);
    return fault ?? (at(framed, index).isJson ? JSON.stringify(whole, null, 2) : (whole as string));
  });
}

function withTexts(value: Json, change: (text: string) => Json): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => withTexts(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withTexts(inner, change)]));
}

/** A list's item is `options[0]` there, and `options.0` here. */
function writtenIn(raw: string): Messages | null {
  return messagesIn(
    raw.replace(/\{\{[^{}]*\}\}/g, (placeholder) => placeholder.replace(/\[(\d+)\]/g, '.$1')),
  );
}

/** Null for a chat that a rig cannot send. */
function messagesIn(whole: string): Messages | null {
  const chat = chatIn(whole);
  if (!chat) {
    // It was meant as a chat, and promptfoo refuses it too.
    if (/^\s*(- role:|\[\s*\{\s*"role")/.test(whole)) return null;
    const value = parsed(whole, JSON.parse);
    return { system: '', prompt: typeof value === 'string' ? value : whole };
  }
  const [prompt, system = ''] = chat.map(({ content }) => content).reverse();
  const isSimple = /^(system )?user$/.test(chat.map(({ role }) => role).join(' '));
  return isSimple && typeof prompt === 'string' && system !== null ? { system, prompt } : null;
}

export function chatIn(whole: string): z.infer<typeof chatSchema> | undefined {
  return chatSchema.safeParse(parsed(whole, whole.trim().startsWith('- role:') ? yaml : JSON.parse)).data;
}

function yaml(written: string): unknown {
  return parse(written, { logLevel: 'error', stringKeys: true });
}

function parsed(written: string, read: (text: string) => unknown): Json | undefined {
  try {
    return read(written) as Json;
  } catch {
    return undefined;
  }
}
