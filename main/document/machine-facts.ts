import type { Machine } from '../base/machine.ts';
import type { Locale } from './locale.ts';

/** The hardware and system first, then the versions. */
export function machineFacts(
  { say, bytes }: Locale,
  { cpu, memoryBytes, gpus, os, versions }: Machine,
): [label: string, value: string][] {
  const unknown = say('unknown', 'unbekannt');
  const cards = gpus?.map(({ model, vramBytes, driver }) =>
    [model, vramBytes && bytes(vramBytes), driver && `${say('driver', 'Treiber')} ${driver}`]
      .filter(Boolean)
      .join(', '),
  );
  return [
    ['CPU', cpu.model ?? unknown],
    [
      say('Cores', 'Kerne'),
      `${cpu.cores ?? '?'} (${cpu.threads ?? '?'} ${say('threads', 'Threads')}, ${cpu.architecture})`,
    ],
    [say('Memory', 'Speicher'), memoryBytes === null ? unknown : bytes(memoryBytes)],
    ['GPU', cards ? cards.join('; ') || say('none', 'keine') : unknown],
    ['System', `${os.name ?? os.platform} ${os.release ?? ''}`],
    ['Kernel', os.kernel ?? unknown],
    ['Rigbook', versions.rigbook],
    ['Node', versions.node],
    ['ONNX Runtime', versions.onnxruntime ?? unknown],
    ['Ollama', versions.ollama ?? unknown],
  ];
}
