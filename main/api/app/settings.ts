import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LANGUAGES } from '../../document/locale.ts';

export const preferenceShape = {
  /** Null follows the system. */
  lang: z.enum(LANGUAGES).nullable(),
  theme: z.enum(['system', 'light', 'dark']),
};

/** What the app remembers. A browser's own storage would not do: the port, and so the origin, changes. */
const settingsSchema = z.object({
  lang: preferenceShape.lang.catch(null),
  theme: preferenceShape.theme.catch('system'),
  /** The Ollama server chosen in the app. */
  host: z.string().nullable().catch(null),
  /** Rig files opened in the app, whose studies may have no record yet. */
  rigs: z
    .array(
      z.object({
        notebook: z.string(),
        study: z.string(),
        title: z.string(),
        kind: z.string(),
        file: z.string(),
        at: z.string(),
      }),
    )
    .catch([]),
});

export type Settings = z.infer<typeof settingsSchema>;

export function readSettings(home: string): Settings {
  try {
    return settingsSchema.parse(JSON.parse(readFileSync(join(home, 'app.json'), 'utf8')));
  } catch {
    return settingsSchema.parse({});
  }
}

export function changeSettings(home: string, changes: Partial<Settings>): void {
  const partial = join(home, `app.${process.pid}.partial`);
  mkdirSync(home, { recursive: true });
  // Private, as the host may hold a password.
  writeFileSync(partial, JSON.stringify({ ...readSettings(home), ...changes }, null, 2), { mode: 0o600 });
  renameSync(partial, join(home, 'app.json'));
}
