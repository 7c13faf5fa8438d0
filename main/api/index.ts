import type { z } from 'zod';
import { badInput } from '../base/errors.ts';
import { explainStorageFault } from '../notebook/faults.ts';
import type { Context } from './context.ts';
import type { Handler } from './handler.ts';
import * as app from './handlers/app.ts';
import * as augment from './handlers/augment.ts';
import * as browsing from './handlers/browsing.ts';
import * as cells from './handlers/cells.ts';
import * as comparing from './handlers/exchange-compare.ts';
import * as exchange from './handlers/exchange.ts';
import * as jobs from './handlers/jobs.ts';
import * as machines from './handlers/machines.ts';
import * as measuring from './handlers/measuring.ts';
import * as reports from './handlers/reports.ts';
import * as revisions from './handlers/revisions.ts';
import * as rigs from './handlers/rigs.ts';
import * as runs from './handlers/runs.ts';
import * as studies from './handlers/studies.ts';

export { createContext, type Context, type ContextOptions, type Progress } from './context.ts';

/** Everything that Rigbook can do. The command line, the server and the window all come through here. */
export const handlers = {
  ...app.handlers,
  ...augment.handlers,
  ...browsing.handlers,
  ...cells.handlers,
  ...comparing.handlers,
  ...exchange.handlers,
  ...jobs.handlers,
  ...machines.handlers,
  ...measuring.handlers,
  ...reports.handlers,
  ...revisions.handlers,
  ...rigs.handlers,
  ...runs.handlers,
  ...studies.handlers,
} satisfies Record<string, Handler>;

export type HandlerName = keyof typeof handlers;
export type InputOf<Name extends HandlerName> = z.input<(typeof handlers)[Name]['input']>;
export type OutputOf<Name extends HandlerName> = Awaited<ReturnType<(typeof handlers)[Name]['run']>>;

export function isHandlerName(name: string): name is HandlerName {
  return Object.hasOwn(handlers, name);
}

export async function callHandler<Name extends HandlerName>(
  name: Name,
  input: InputOf<Name>,
  context: Context,
): Promise<OutputOf<Name>> {
  const chosen: Handler = handlers[name];
  const parsed = chosen.input.safeParse(input);
  if (!parsed.success) {
    const issues = parsed.error.issues.map(
      ({ path, message }) => `${path.join('.') || 'input'}: ${message}.`,
    );
    throw badInput(issues.join(' '), 'Correct it and try again.');
  }
  try {
    return (await chosen.run(context, parsed.data)) as OutputOf<Name>;
  } catch (error) {
    throw explainStorageFault(error, context.notebookFile);
  }
}
