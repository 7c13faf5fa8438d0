import { codeOf, messageOf, RigbookError, type Failure } from '../base/errors.ts';

const FAULTS: readonly { codes: RegExp; failure: Failure; message: string; remedy: string }[] = [
  {
    codes: /^(SQLITE_FULL|ENOSPC|EDQUOT|EFBIG)/,
    failure: 'unfinished',
    message: 'The disk is full.',
    remedy: 'Free some space. All that was stored is safe, and `rigbook resume` continues a run.',
  },
  {
    codes: /^SQLITE_IOERR/,
    failure: 'unfinished',
    message: 'The disk refused to read or write; it may be full or disconnected.',
    remedy: 'Check the disk. All that was stored is safe, and `rigbook resume` continues a run.',
  },
  {
    codes: /^(SQLITE_READONLY|EROFS|EACCES|EPERM)/,
    failure: 'unfinished',
    message: 'It is read-only, or you may not use it.',
    remedy: 'Change the permissions of the file and its folder, or choose another place.',
  },
  {
    codes: /^SQLITE_(BUSY|LOCKED)/,
    failure: 'unfinished',
    message: 'Another program keeps the notebook locked.',
    remedy: 'Close that program and try again.',
  },
  {
    codes: /^SQLITE_(CORRUPT|NOTADB)/,
    failure: 'bad-input',
    message: 'The notebook is damaged, or the file is not a notebook.',
    remedy: 'Keep the file as it is. Restore a backup, or name another notebook with --notebook.',
  },
  {
    codes: /^(SQLITE_CANTOPEN|ENOENT|ENOTDIR|EISDIR|EEXIST)/,
    failure: 'bad-input',
    message: 'The file cannot be opened.',
    remedy: 'Check that the path names a file in a folder that you can write to.',
  },
];

/** Puts a fault of SQLite or the file system into the user's words. Any other error is returned as it is. */
export function explainStorageFault(error: unknown, notebook: string): unknown {
  const fault = FAULTS.find(({ codes }) => codes.test(codeOf(error)));
  if (!fault) return error;
  const path = (error as NodeJS.ErrnoException).path;
  const file = path ?? (codeOf(error).startsWith('SQLITE') ? notebook : null);
  return new RigbookError(fault.failure, {
    message: `${fault.message} (${path ? codeOf(error) : messageOf(error)})`,
    remedy: fault.remedy,
    place: file === null ? undefined : { file },
  });
}
