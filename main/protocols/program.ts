import { z } from 'zod';
import type { Program } from '../subjects/program.ts';
import type { RigFiles } from './rig-files.ts';

export const commandSchema = z.array(z.union([z.string().min(1), z.number()])).min(1);

/** The rig holds the command without this machine's paths, so no bundle can start one. `location` holds it whole. */
export function resolveCommand(
  written: z.infer<typeof commandSchema>,
  files: RigFiles,
): { shown: string[]; location: string } {
  const command = written.map(String);
  return {
    shown: command.map((word) => word.replace(/(?<=^|=)(?:[A-Za-z]:)?[\\/](?:.*[\\/])?(?=[^\\/])/, '')),
    location: JSON.stringify({ folder: files.path('.'), command } satisfies Program),
  };
}
