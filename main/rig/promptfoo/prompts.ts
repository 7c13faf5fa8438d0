import { readText } from '../../base/cell-values.ts';
import type { RigPath } from '../../base/findings.ts';
import { parse } from 'yaml';
import { z } from 'zod';
import { isJsonObject, type Json, member } from '../../base/json.ts';
import { readTextFile } from '../files.ts';
import { type Conversion, dataFile, HAS_LOGIC, hasLogic, leaveOthers, NO_DATA } from './config.ts';

export interface Prompt {
  label: string | null;
  system: string;
  prompt: string;
}

const chatSchema = z.array(z.looseObject({ role: z.string(), content: z.unknown() })).min(1);

export function promptsOf(given: Json | undefined, conversion: Conversion): Prompt[] {
  const entries: Json[] = isJsonObject(given)
    ? Object.entries(given).map(([id, label]) => ({ id, label }))
    : [given ?? []].flat();
  return entries.flatMap((entry, index) => {
    const place = ['prompts', index];
    const written = readText(isJsonObject(entry) ? (entry.raw ?? entry.id) : entry);
    const label = readText(member(entry, 'label')) || null;
    if (isJsonObject(entry)) leaveOthers(entry, ['id', 'raw', 'label'], place, conversion);
    const isFile = /^(file:\/\/|exec:)|^\S+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?js|ts|py)(:\w+)?$/.test(
      written,
    );
    const file = isFile ? dataFile(written, conversion) : null;
    if (isFile && (!file || /\.(csv|tsv|xlsx|jsonl)$/i.test(file))) {
      conversion.leave(place, NO_DATA);
      return [];
    }
    const text = file ? readTextFile(file) : written;
    const texts = file?.endsWith('.txt')
      ? text
          .split(/^---\r?$/m)
          .map((part) => part.trim())
          .filter(Boolean)
      : [text];
    return texts.flatMap((one) => partsOf(one, place, conversion).map((parts) => ({ label, ...parts })));
  });
}

function partsOf(text: string, at: RigPath, { leave }: Conversion): Omit<Prompt, 'label'>[] {
  const messages = chatIn(text) ?? [{ role: 'user', content: text }];
  const isSimple = /^(system )?user$/.test(messages.map(({ role }) => role).join(' '));
  const [prompt, system = ''] = messages.map(({ content }) => content).reverse();
  if (!isSimple || typeof prompt !== 'string' || typeof system !== 'string')
    leave(at, [
      'Only a system prompt and one message of text are carried over.',
      'Übernommen werden nur ein Systemprompt und eine Nachricht aus Text.',
    ]);
  else if (hasLogic(system) || hasLogic(prompt)) leave(at, HAS_LOGIC);
  else return [{ system, prompt }];
  return [];
}

function chatIn(text: string): z.infer<typeof chatSchema> | null {
  try {
    return chatSchema.parse(parse(text, { logLevel: 'error' }));
  } catch {
    return null;
  }
}
