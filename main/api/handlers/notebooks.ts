/** Which notebook the app shows. */
import { copyFileSync, chmodSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { z } from 'zod';
import { badInput, RigbookError, unfinished } from '../../base/errors.ts';
import { distinct } from '../../base/lists.ts';
import { explainWriteFault } from '../../install/write-whole.ts';
import { isAlive, listJobProcesses } from '../../jobs/detached.ts';
import { isStudyLive } from '../../notebook/live.ts';
import { openNotebook } from '../../notebook/notebook.ts';
import { changeSettings, readSettings } from '../app/settings.ts';
import type { Context } from '../context.ts';
import { handler, pathInput } from '../handler.ts';
import { existingFile, isNotebookFile, isSameFile } from '../paths.ts';

const MOST_REMEMBERED = 8;

function stamped(file: string, word: string): string {
  return `${file.slice(0, file.length - extname(file).length)}.${word}-${new Date().toISOString().replace(/\D/g, '').slice(0, 17)}.sqlite`;
}

function existingNotebook(path: string): string {
  const file = existingFile(path);
  if (!isNotebookFile(file))
    throw badInput('This is not a notebook.', 'Choose a .sqlite file that Rigbook wrote.', { file });
  return file;
}

/** A copy that opens. The original stays as it is, also where it is of an older format. */
function checkedCopy(file: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  const sides = ['', '-wal'].filter((side) => existsSync(file + side));
  try {
    for (const side of sides) {
      copyFileSync(file + side, target + side);
      chmodSync(target + side, 0o600);
    }
    openNotebook(target, () => undefined).close();
  } catch (error) {
    for (const side of sides) rmSync(target + side, { force: true });
    if (!(error instanceof RigbookError)) throw explainWriteFault(error, target);
    throw new RigbookError(
      error.failure,
      error.problems.map((problem) => ({ ...problem, place: { file } })),
    );
  }
}

function remember({ home }: Context, ...files: string[]): void {
  changeSettings(home, {
    notebooks: distinct([...files, ...readSettings(home).notebooks]).slice(0, MOST_REMEMBERED),
  });
}

function requireNoTask({ tasks }: Context): void {
  if (tasks.list().length > 0)
    throw unfinished('Work on this notebook is under way.', 'Wait for it, or cancel it in the sidebar.');
}

export const handlers = {
  /** The others that can be switched to. */
  notebooks: handler({}, ({ home, notebookFile }): string[] =>
    distinct([join(home, 'notebook.sqlite'), ...readSettings(home).notebooks]).filter(
      (file) => file !== notebookFile && existsSync(file),
    ),
  ),

  /** Runs in the notebook that is left go on. */
  openNotebook: handler(
    { file: pathInput, how: z.enum(['itself', 'copy', 'new']) },
    (context, input): { file: string } => {
      requireNoTask(context);
      let file = input.how === 'new' ? resolve(input.file) : existingNotebook(input.file);
      if (input.how === 'new' && existsSync(file))
        throw badInput('This file exists already.', 'Choose another name, or open it.', { file });
      if (input.how === 'copy')
        checkedCopy(file, (file = stamped(join(context.home, 'notebooks', basename(file)), 'copy')));
      else openNotebook(file, () => undefined).close();
      remember(context, file, context.notebookFile);
      context.useNotebook(file);
      return { file };
    },
  ),

  /** Puts a backup in the notebook's place. What was there is kept beside it. */
  restoreNotebook: handler({ file: pathInput }, (context, input): { kept: string } => {
    requireNoTask(context);
    const [file, own, notebook] = [existingNotebook(input.file), context.notebookFile, context.notebook()];
    if (isSameFile(file, own))
      throw badInput('This is the notebook that is open.', 'Choose a backup of it.', { file });
    if (
      listJobProcesses(context).some(isAlive) ||
      notebook.studies().some((study) => isStudyLive(own, study))
    )
      throw unfinished(
        'Something is being measured into this notebook.',
        'Stop it first, or open a copy of the backup instead.',
      );
    const [incoming, kept] = [stamped(own, 'incoming'), stamped(own, 'before-restore')];
    checkedCopy(file, incoming);
    context.useNotebook(own);
    for (const side of ['', '-wal', '-shm']) if (existsSync(own + side)) renameSync(own + side, kept + side);
    renameSync(incoming, own);
    remember(context, kept);
    return { kept };
  }),
};
