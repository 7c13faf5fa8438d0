import { distinct } from '../base/lists.ts';
import type { Machine, Serving } from '../base/machine.ts';
import type { Subject } from '../base/rig.ts';
import { driverOf } from '../subjects/registry.ts';
import { surroundingsOf, type Bench, type Setup } from './bench.ts';

export const THIS_MACHINE = 'this machine';

/** Where a subject runs: `THIS_MACHINE`, or a remote server's host name. Null for this very process. */
export function serverOf(bench: Bench, setup: Setup, subject: Subject): string | null {
  const url = driverOf(subject.driver).server?.(subject, surroundingsOf(bench, setup, subject));
  if (!url) return null;
  return isLoopback(url) ? THIS_MACHINE : url.hostname;
}

/** The machines that a run keeps busy. A tunnel looks local, so a declared machine counts in its place. */
export function busyMachines(
  servers: readonly (string | null)[],
  declared: Machine | null,
  ownId: string,
): string[] {
  const isTunnel = declared !== null && declared.id !== ownId;
  return distinct(
    servers.flatMap((server) => {
      if (server === null || !isTunnel) return server ?? THIS_MACHINE;
      return server === THIS_MACHINE ? declared.id : [declared.id, server];
    }),
  );
}

export function servingOf(
  servers: readonly (string | null)[],
  machine: Machine,
  declared: Machine | null,
  settings: Record<string, string>,
): Serving {
  if (declared) return { how: 'declared', machine: declared, settings };
  const isHere = servers.every((server) => server === null || server === THIS_MACHINE);
  return isHere ? { how: 'observed', machine, settings } : { how: 'unknown', machine: null, settings };
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(url.hostname);
}
