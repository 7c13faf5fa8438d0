/** Each contestant scores a study once, as a process of its own, and gives every cell's first logit. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { PlannedCell } from '../../main/base/cells.ts';
import { at } from '../../main/base/lists.ts';
import type { ScoreOutput } from '../../main/base/rows.ts';
import { timed, type Cost } from '../harness/process.ts';
import { LAUNCHER, withRigbook } from '../harness/rigbook.ts';
import { peerPython, transformersFolder } from './install.ts';
import type { Study } from './study.ts';

export interface Scored {
  cost: Cost;
  /** In the order of the study's cells. */
  logits: number[];
}

export interface PeerScored extends Scored {
  /** Without starting and loading, which would drown the differences in a small sample. */
  workSeconds: number;
}

export interface Batching {
  size: number;
  order: 'file' | 'length';
}

export type Peer = (study: Study, batching: Batching) => Promise<PeerScored>;

async function runScript(
  [command, script, cwd]: [command: string, script: string, cwd?: string],
  files: readonly string[],
  { size, order }: Batching,
): Promise<PeerScored> {
  const args = [join(import.meta.dirname, script), ...files, String(size), order];
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: '1' };
  const { cost, stdout } = await timed(command, args, { cwd, env });
  return { ...(JSON.parse(stdout) as Omit<PeerScored, 'cost'>), cost };
}

export const python: Peer = ({ model, textsFile }, batching) =>
  runScript([peerPython(), 'peer.py'], [model, textsFile], batching);

export const transformers: Peer = ({ model, textsFile }, batching) =>
  runScript([process.execPath, 'peer.js', transformersFolder()], [model, textsFile], batching);

/** Python, spared the duplicates at no cost. It shows how much of a ratio is owed to skipping them. */
export const pythonWithoutDuplicates: Peer = async (study, batching) =>
  forEveryCell(study, await python({ ...study, textsFile: study.distinctTextsFile }, batching));

export const bareLoop: Peer = async (study, batching) =>
  forEveryCell(
    study,
    await runScript([process.execPath, 'bare-loop.js'], [study.model, study.tokensFile], batching),
  );

function forEveryCell({ places }: Study, scored: PeerScored): PeerScored {
  return { ...scored, logits: places.map((place) => at(scored.logits, place)) };
}

type Named = Pick<PlannedCell, 'item' | 'variant'>;

/** `rigbook run` into a new notebook. Reading the cells back is not timed. */
export function rigbook({ folder, rig, cells }: Study): Promise<Scored> {
  return withRigbook({ folder }, async (command) => {
    const { cost, output } = await command.call<{ run: string }>('run', rig);
    const { stdout } = await timed(process.execPath, [LAUNCHER, 'cells', output.run], { env: command.env });
    const keyOf = ({ item, variant }: Named): string => `${variant} ${item}`;
    const lines = stdout.trimEnd().split('\n');
    const stored = lines.map((line) => JSON.parse(line) as Named & { output: ScoreOutput });
    const logits = new Map(stored.map((cell) => [keyOf(cell), cell.output.logits?.[0]]));
    assert.equal(logits.size, cells.length);
    return { cost, logits: cells.map((cell) => logits.get(keyOf(cell)) ?? NaN) };
  });
}
