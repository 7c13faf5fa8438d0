import { createRequire } from 'node:module';
import { cpus, release, totalmem } from 'node:os';
import type { Machine } from '../base/machine.ts';
import { rigbookVersion } from '../install/layout.ts';
import { findGpus } from './gpus.ts';
import { machineIdentity } from './identity.ts';
import { probe } from './probe.ts';
import { systemRelease } from './system.ts';

/** PowerShell and a sleeping NVIDIA driver each need several seconds to start. */
const PROBE_LIMIT_MS = 10_000;

export interface FingerprintOptions {
  home: string;
  /** Null where no Ollama server was asked, or none answered. */
  ollamaVersion: string | null;
}

/** Fields are picked one by one, as the probes also return serials and host names. */
export async function takeFingerprint({ home, ollamaVersion }: FingerprintOptions): Promise<Machine> {
  const identity = machineIdentity(home);
  const [cpu, system, gpus] = await Promise.all([
    probe(async () => (await import('systeminformation/cpu')).cpu(), PROBE_LIMIT_MS),
    probe(systemRelease, PROBE_LIMIT_MS),
    probe(() => findGpus(PROBE_LIMIT_MS / 2), PROBE_LIMIT_MS),
  ]);
  // Node has the full model name, which systeminformation shortens.
  const model =
    cpus()[0]
      ?.model.trim()
      .replace(/^unknown$/, '') ||
    cpu.value?.brand ||
    null;
  const cores = cpu.value?.physicalCores || null;
  const threads = cpu.value?.cores || cpus().length || null;
  const osName = known(system.value?.distro);
  const osRelease = known(system.value?.release);
  const onnxruntime = onnxRuntimeVersion();
  const fields: [path: string, value: unknown, reason: string | undefined][] = [
    ['cpu.model', model, cpu.unknown],
    ['cpu.cores', cores, cpu.unknown],
    ['cpu.threads', threads, cpu.unknown],
    ['gpus', gpus.value, gpus.unknown],
    ['os.name', osName, system.unknown],
    ['os.release', osRelease, system.unknown],
    ['versions.onnxruntime', onnxruntime, 'it is not installed'],
    ['versions.ollama', ollamaVersion, 'no server on this machine reported one'],
  ];
  return {
    ...identity,
    takenAt: new Date().toISOString(),
    cpu: { model, architecture: process.arch, cores, threads },
    memoryBytes: totalmem(),
    gpus: gpus.value,
    os: { platform: process.platform, name: osName, release: osRelease, kernel: release() },
    versions: { rigbook: rigbookVersion(), node: process.versions.node, onnxruntime, ollama: ollamaVersion },
    unknown: Object.fromEntries(
      fields
        .filter(([, value]) => value === null)
        .map(([path, , reason]) => [path, reason ?? 'the system does not report it']),
    ),
  };
}

function known(text: string | undefined): string | null {
  return text && text !== 'unknown' ? text : null;
}

/** From its manifest, as loading the native library would slow every command. */
export function onnxRuntimeVersion(): string | null {
  try {
    return (createRequire(import.meta.url)('onnxruntime-node/package.json') as { version: string }).version;
  } catch {
    return null;
  }
}
