import { badInput, codeOf, unfinished } from '../base/errors.ts';
import { streamToFile } from './replace-file.ts';

/** `streamToFile` for a file that the user named. */
export async function writeWhole(...[file, ...rest]: Parameters<typeof streamToFile>): Promise<void> {
  try {
    await streamToFile(file, ...rest);
  } catch (error) {
    throw explainWriteFault(error, file);
  }
}

/** Names the user's file, where the system's error would name the partial one. */
export function explainWriteFault(error: unknown, file: string): unknown {
  const code = codeOf(error);
  if (!/^E[A-Z]+$/.test(code)) return error;
  if (code === 'EISDIR') return badInput('This is a folder.', 'Give the name of a file in it.', { file });
  if (code === 'EEXIST' || code === 'ENOTDIR')
    return badInput('A file stands where this path needs a folder.', 'Choose another path.', { file });
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code)
    ? unfinished(`There is no room for ${file}.`, 'Free some space, then try again.')
    : badInput(`This cannot be written (${code}).`, 'Check the path and its permissions.', { file });
}
