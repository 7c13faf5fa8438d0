import { badInput } from '../base/errors.ts';
import { machineSchema, type Machine } from '../base/machine.ts';

/** Reads what `rigbook machine --json` printed on the serving computer. Unknown fields are dropped. */
export function parseDeclaredMachine(text: string, file: string): Machine {
  const remedy = 'Make it on the serving computer with `rigbook machine --json > FILE`.';
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw badInput('This is not JSON.', remedy, { file });
  }
  const parsed = machineSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const within = parsed.error.issues[0]?.path.join('.') || undefined;
  throw badInput('This is not a machine fingerprint.', remedy, { file, within });
}
