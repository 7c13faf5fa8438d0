import { distinct } from '../../base/lists.ts';
import type { Machine, Serving } from '../../base/machine.ts';
import type { RecordOf } from '../../base/records.ts';
import type { Block } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import { sideBySide, type Facts } from './side-by-side.ts';

type Lock = RecordOf<'lock'>;

interface Described {
  title: string;
  facts: Facts;
}

/** The machines behind some locks: those that served the models first, then those that only drove a run. */
export function machineBlocks(locks: readonly Lock[], locale: Locale): Block[] {
  const machines = [
    ...locks.map((lock) => servingMachine(lock, locale)),
    ...locks.flatMap((lock) => drivingMachine(lock, locale) ?? []),
  ];
  const unique = [...new Map(machines.map((machine) => [JSON.stringify(machine), machine])).values()];
  const named = unique.map(({ title, facts }): Described => ({
    title,
    facts: unique.length === 1 ? [['Name', title], ...facts] : facts,
  }));
  const caption = locale.say('The machines when the rules were locked', 'Die Rechner bei der Festschreibung');
  return sideBySide('machines', caption, named);
}

export function hardwareFacts({ cpu, memoryBytes, gpus, os }: Machine, locale: Locale): Facts {
  const unknown = locale.say('unknown', 'unbekannt');
  const processor = [
    cpu.model ?? unknown,
    cpu.architecture,
    cpu.cores &&
      `${cpu.cores} ${cpu.cores === 1 ? locale.say('core', 'Kern') : locale.say('cores', 'Kerne')}`,
    cpu.threads && `${cpu.threads} ${locale.say('thread', 'Thread')}${cpu.threads === 1 ? '' : 's'}`,
  ];
  const cards = gpus?.map(({ model, vramBytes, driver }) =>
    joined([
      model,
      vramBytes && locale.bytes(vramBytes),
      driver && `${locale.say('driver', 'Treiber')} ${driver}`,
    ]),
  );
  const system = [
    [os.name ?? os.platform, os.release].filter(Boolean).join(' '),
    os.kernel && `${locale.say('kernel', 'Kernel')} ${os.kernel}`,
  ];
  return [
    [locale.say('Processor', 'Prozessor'), joined(processor)],
    [locale.say('Memory', 'Arbeitsspeicher'), memoryBytes === null ? unknown : locale.bytes(memoryBytes)],
    ['GPU', cards ? cards.join('\n') || locale.say('none', 'keine') : unknown],
    [locale.say('Operating system', 'Betriebssystem'), joined(system)],
  ];
}

/** One fingerprint, as `rigbook machine` takes it. */
export function machineFacts(machine: Machine, locale: Locale): Facts {
  const { rigbook, node, onnxruntime, ollama } = machine.versions;
  const software = [
    `Rigbook ${rigbook}`,
    `Node ${node}`,
    onnxruntime && `ONNX Runtime ${onnxruntime}`,
    ollama && `Ollama ${ollama}`,
  ];
  return [...hardwareFacts(machine, locale), ['Software', joined(software)]];
}

function joined(parts: readonly (string | number | null)[]): string {
  return parts.filter(Boolean).join(', ');
}

function roleOf({ how }: Serving, locale: Locale): string {
  switch (how) {
    case 'observed':
      return locale.say('ran the models; observed by Rigbook', 'führte die Modelle aus; von Rigbook erfasst');
    case 'declared':
      return locale.say(
        'served the models; declared by the author',
        'führte die Modelle aus; laut eigener Angabe',
      );
    case 'unknown':
      return locale.say(
        'served the models from elsewhere; not declared, so its hardware is unknown',
        'führte die Modelle anderswo aus; nicht angegeben, die Hardware ist daher unbekannt',
      );
  }
}

function servingMachine({ serving, subjects }: Lock, locale: Locale): Described {
  const facts: Facts = [[locale.say('Role', 'Rolle'), roleOf(serving, locale)]];
  if (serving.machine) facts.push(...machineFacts(serving.machine, locale));
  const servers = subjects.flatMap(({ served, identity: { runtime } }) =>
    served && runtime ? `${runtime.name} ${runtime.version ?? ''}`.trim() : [],
  );
  if (servers.length > 0)
    facts.push([locale.say('Model server', 'Modellserver'), distinct(servers).join(', ')]);
  const settings = Object.entries(serving.settings).map(([name, value]) => `${name}=${value}`);
  if (settings.length > 0)
    facts.push([locale.say('Declared settings', 'Angegebene Einstellungen'), settings.join('\n')]);
  return { title: serving.machine?.name ?? locale.say('Unknown machine', 'Unbekannter Rechner'), facts };
}

function drivingMachine({ machine, serving, subjects }: Lock, locale: Locale): Described | null {
  if (serving.machine?.id === machine.id) return null;
  const local = locale.list(subjects.filter(({ served }) => !served).map(({ name }) => name));
  const role = local
    ? locale.say(`drove the run, and itself ran ${local}`, `steuerte den Lauf und führte selbst ${local} aus`)
    : locale.say('only sent the requests', 'schickte nur die Anfragen');
  return {
    title: machine.name,
    facts: [[locale.say('Role', 'Rolle'), role], ...machineFacts(machine, locale)],
  };
}
