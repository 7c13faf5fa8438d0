import { freemem, loadavg } from 'node:os';
import type { Conditions } from '../base/machine.ts';
import { probe } from './probe.ts';

const PROBE_LIMIT_MS = 3000;

export async function takeConditions(): Promise<Conditions> {
  const power = await probe(powerSource, PROBE_LIMIT_MS);
  return {
    // Windows has no load average, and Node gives 0 for it.
    load: process.platform === 'win32' ? null : (loadavg()[0] ?? null),
    freeMemoryBytes: freemem(),
    power: power.value ?? 'unknown',
  };
}

async function powerSource(): Promise<Conditions['power']> {
  const { battery } = await import('systeminformation/battery');
  const batteries = await battery();
  return batteries.length === 0 || batteries.some((cell) => cell.acConnected) ? 'mains' : 'battery';
}
