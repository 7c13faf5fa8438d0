import { availableParallelism, cpus, release, totalmem, type } from 'node:os';
import { rigbookVersion } from '../../main/install/layout.ts';

export function describeMachine(): string {
  const processor = `${cpus()[0]?.model.trim() ?? 'An unknown processor'}, ${availableParallelism()} threads`;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const software = `${type()} ${release()} (${process.arch}), Node ${process.versions.node}`;
  return `${processor}, ${memory}; ${software}; Rigbook ${rigbookVersion()}`;
}
