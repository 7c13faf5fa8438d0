import type { Program } from '../subjects/program.ts';
import type { RigFiles } from './rig-files.ts';

export function withoutPath(word: string): string {
  return word.replace(/(?<=^|=)(?:[A-Za-z]:)?[\\/](?:.*[\\/])?(?=[^\\/])/, '');
}

/** The rig holds the command without this machine's paths, so no bundle can start one. `location` holds it whole. */
export function resolveCommand(
  written: readonly (string | number)[],
  files: RigFiles,
  pin?: string[],
): { shown: string[]; location: string } {
  const command = written.map(String);
  return {
    shown: command.map(withoutPath),
    location: JSON.stringify({ folder: files.path('.'), command, pin } satisfies Program),
  };
}
