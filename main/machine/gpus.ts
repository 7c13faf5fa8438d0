import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { codeOf } from '../base/errors.ts';
import type { Machine } from '../base/machine.ts';

export type Gpu = NonNullable<Machine['gpus']>[number];

const MEBIBYTE = 1024 ** 2;
const PCI_DEVICES = '/sys/bus/pci/devices';

/** Throws unless it can tell, so that an empty list really means "no GPU". */
export async function findGpus(limitMs: number): Promise<Gpu[]> {
  const [listed, nvidia] = await Promise.allSettled([listedGpus(), nvidiaGpus(limitMs)]);
  const general = listed.status === 'fulfilled' ? listed.value : [];
  const exact = nvidia.status === 'fulfilled' ? nvidia.value : [];
  if (exact.length > 0) return [...exact, ...general.filter((gpu) => !/nvidia/i.test(gpu.vendor ?? ''))];
  if (general.length > 0) return general;
  if (listed.status === 'fulfilled' && nvidia.status === 'fulfilled' && (await busHasNoGpu())) return [];
  throw new Error('No probe could list the GPUs');
}

async function listedGpus(): Promise<Gpu[]> {
  const { gpu } = await import('systeminformation/gpu');
  return Promise.all(
    (await gpu()).map(async (card) => ({
      vendor: card.vendor || null,
      model: card.model || 'unnamed',
      vramBytes: await vramOf(card),
      driver: card.driverVersion || null,
    })),
  );
}

interface Card {
  vendor?: string;
  /** In MiB. */
  vram?: number | null;
  vramDynamic?: boolean;
  memoryTotal?: number;
  busAddress?: string;
}

/** Where Windows' 32-bit count stops, whatever the card has. */
const SATURATED_MIB = 4095;

export async function vramOf(
  card: Card,
  platform: string = process.platform,
  devices = PCI_DEVICES,
): Promise<number | null> {
  const { vendor = '', vram, vramDynamic, memoryTotal, busAddress = '' } = card;
  // A size that no driver confirmed is that of the card's PCI window. AMD's driver has the true one.
  if (platform === 'linux' && memoryTotal === undefined) {
    const file = `${devices}/${/^\w{4}:/.test(busAddress) ? '' : '0000:'}${busAddress}/mem_info_vram_total`;
    return Number(await readFile(file, 'utf8').catch(() => '')) || null;
  }
  if (!vram || (platform === 'win32' && Math.floor(vram) === SATURATED_MIB)) return null;
  // On Windows "dynamic" only says that the type of the memory is unknown, as it is for most cards.
  const isOwn = !vramDynamic || (platform === 'win32' && /AMD|Advanced Micro|NVIDIA/i.test(vendor));
  return isOwn ? Math.round(vram * MEBIBYTE) : null;
}

/** Works in containers and under WSL too, where the PCI bus shows no card. */
async function nvidiaGpus(limitMs: number): Promise<Gpu[]> {
  const query = ['--query-gpu=memory.total,driver_version,name', '--format=csv,noheader,nounits'];
  try {
    const { stdout } = await promisify(execFile)('nvidia-smi', query, {
      timeout: limitMs,
      windowsHide: true,
    });
    return stdout.split(/\r?\n/).filter(Boolean).map(nvidiaGpu);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

function nvidiaGpu(line: string): Gpu {
  const [memory, driver, ...name] = line.split(', ');
  if (name.length === 0) throw new Error('nvidia-smi printed no table');
  // Cards with unified memory print "[N/A]".
  const vramBytes = Number(memory) * MEBIBYTE || null;
  return { vendor: 'NVIDIA', model: name.join(', ').trim(), vramBytes, driver: driver ?? null };
}

/** systeminformation lists nothing when `lspci` is missing too, so the kernel has to confirm it. */
async function busHasNoGpu(): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const devices = await readdir(PCI_DEVICES);
  const classes = await Promise.all(devices.map((name) => readFile(`${PCI_DEVICES}/${name}/class`, 'utf8')));
  // 03 is a display controller, 12 an accelerator.
  return !classes.some((code) => /^0x(03|12)/.test(code));
}
