import { z } from 'zod';
import { RigbookError, type Problem } from '../../base/errors.ts';
import type { Machine } from '../../base/machine.ts';
import { takeFingerprint } from '../../machine/fingerprint.ts';
import { machineIdentity } from '../../machine/identity.ts';
import { ollamaUrl } from '../../subjects/ollama/host.ts';
import type { InstalledModel } from '../../subjects/ollama/library.ts';
import { isLoopback } from '../../runner/serving.ts';
import type { Context } from '../context.ts';
import { handler } from '../handler.ts';

export type OllamaStatus =
  | { reachable: true; version: string | null; models: InstalledModel[] }
  | { reachable: false; problem: Problem | undefined };

export const handlers = {
  /** This machine now. Only a server on this machine gives the Ollama version. */
  machine: handler({}, async (context): Promise<Machine> => {
    return takeFingerprint({ home: context.home, ollamaVersion: await localOllamaVersion(context) });
  }),

  nameMachine: handler({ name: z.string() }, (context, { name }) => machineIdentity(context.home, name)),

  /** Every machine that drove or served a run, with its fingerprints, newest first. */
  machines: handler({}, (context): { id: string; fingerprints: Machine[] }[] => {
    const seen = context
      .notebook()
      .list('lock')
      .flatMap(({ machine, serving }) =>
        serving.how === 'declared' && serving.machine ? [machine, serving.machine] : [machine],
      )
      .reverse();
    return [...Map.groupBy(seen, ({ id }) => id)].map(([id, fingerprints]) => ({ id, fingerprints }));
  }),

  ollama: handler({}, async (context): Promise<OllamaStatus> => {
    const { installedModels, serverVersion } = await import('../../subjects/ollama/library.ts');
    try {
      const url = ollamaUrl(context.host);
      const [version, models] = await Promise.all([serverVersion(url), installedModels(url)]);
      return { reachable: true, version, models };
    } catch (error) {
      if (error instanceof RigbookError) return { reachable: false, problem: error.problems[0] };
      throw error;
    }
  }),
};

async function localOllamaVersion({ host }: Context): Promise<string | null> {
  try {
    const url = ollamaUrl(host);
    if (!isLoopback(url)) return null;
    return await (await import('../../subjects/ollama/library.ts')).serverVersion(url);
  } catch (error) {
    // A mistyped host is no reason to withhold the rest of the fingerprint.
    if (error instanceof RigbookError) return null;
    throw error;
  }
}
