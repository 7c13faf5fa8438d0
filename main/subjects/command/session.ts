import { createReadStream, readdirSync, statSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { PlannedCell } from '../../base/cells.ts';
import { UnfitSubject } from '../../base/findings.ts';
import { digestOfJson } from '../../base/hash.ts';
import { at, inChunks } from '../../base/lists.ts';
import type { Subject } from '../../base/rig.ts';
import type { RowInput } from '../../base/rows.ts';
import { scored } from '../baselines/scoring.ts';
import { parseObject } from '../chat/wire.ts';
import type { DriverContext, Measurement, Session, Workload } from '../driver.ts';
import { type Program, programOf } from '../program.ts';
import { type CommandSettings, lineOf } from './settings.ts';
import { type Round, runRound } from './process.ts';

/** So many starts in a row that give no score end the subject's turn. */
const MOST_FRUITLESS = 3;
const CELLS_PER_LIST = 500;
const REMEDY =
  'Try it in the folder of the rig. It must answer each line with one line {"score": NUMBER}, and write all else to stderr.';

type Asked = [cell: PlannedCell, line: string];

export async function openCommand(
  { name, settings }: Subject<CommandSettings>,
  context: DriverContext,
): Promise<Session<RowInput>> {
  const program = programOf(name, context);
  const files = (program.pin ?? []).map((path, index) =>
    filesUnder(resolve(program.folder, path), at(settings.pin, index)),
  );
  const stamps = (): string =>
    files
      .flat()
      .map((file) => statSync(file, { throwIfNoEntry: false }))
      .map((stats) => `${stats?.size} ${stats?.mtimeMs}`)
      .join();
  const before = stamps();
  const pinned: Record<string, string> = {};
  for (const [index, own] of files.entries()) {
    const digests = [];
    for (const file of own) digests.push(await digestOfFile(file));
    pinned[at(settings.pin, index)] = digests.length === 1 ? at(digests, 0) : digestOfJson(digests);
  }
  return {
    identity: {
      pinned,
      runtime: null,
      details: { command: settings.run.join(' ') },
      unpinned: files.length > 0 ? [] : ['program'],
    },
    measure: (workload) => measure(program, settings, workload, context),
    unchanged: () => Promise.resolve(stamps() === before),
    close: () => Promise.resolve(),
  };
}

function filesUnder(path: string, shown: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new UnfitSubject({
      code: 'model-missing',
      message: `The pinned file ${shown} is not there.`,
      remedy: 'Check the path.',
    });
  if (!stats.isDirectory()) return [path];
  return readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((inner) => !inner.includes('__pycache__'))
    .sort()
    .map((inner) => join(path, inner))
    .filter((file) => statSync(file).isFile());
}

async function digestOfFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

async function* measure(
  program: Program,
  settings: CommandSettings,
  workload: Workload<RowInput>,
  context: DriverContext,
): AsyncIterable<Measurement[]> {
  const fresh = Iterator.from(workload.cells)
    .filter((cell) => workload.wanted(cell))
    .map((cell): Asked => [cell, lineOf(workload.input(cell), settings)]);
  let waiting: Asked[] = [];
  for (let fruitless = 0; fruitless < MOST_FRUITLESS && !context.signal.aborted;) {
    if (waiting.length === 0) waiting = [fresh.next().value].filter((one) => one !== undefined);
    if (waiting.length === 0) return;
    const [asked, again] = [[] as Asked[], waiting.values()];
    const round = await runRound(
      program,
      () => {
        const one = again.next().value ?? fresh.next().value;
        if (one) asked.push(one);
        return one?.[1];
      },
      context,
    );
    if (round.ending === 'stopped') return;
    const measured = measurementsOf(asked, round);
    waiting = [...asked.slice(measured.length), ...again];
    fruitless = measured.some(({ status }) => status === 'done') ? 0 : fruitless + 1;
    yield* inChunks(measured, CELLS_PER_LIST);
    // Each further hang would cost the whole wait again.
    if (round.ending === 'hung') return;
  }
}

/** After a crash or a hang, the lines that it answered stand, the next is an error, and the rest are left. */
function measurementsOf(asked: readonly Asked[], { answers, ending, said }: Round): Measurement[] {
  const failed = ([cell, line]: Asked, message: string, detail = said): Measurement => ({
    cell,
    status: 'error',
    request: Buffer.from(line),
    response: null,
    facts: {},
    fault: { code: 'program-fails', message, remedy: REMEDY, detail: Buffer.from(detail) },
  });
  const scores = answers
    .map((line) => parseObject(line)?.score)
    .map((score) => (Number.isFinite(score) ? (score as number) : null));
  const stray = answers[scores.indexOf(null)];
  const isAligned =
    answers.length === asked.length ||
    (ending !== 'exited' && answers.length < asked.length && stray === undefined);
  if (!isAligned) {
    const message = `The program answered ${asked.length} lines with ${answers.length}, so no answer can be matched to its row.`;
    return asked.map((one) => failed(one, message, [stray, said].filter(Boolean).join('\n')));
  }
  return asked.slice(0, answers.length + 1).map((one, place) => {
    const score = scores[place];
    if (score === undefined)
      return failed(
        one,
        ending === 'hung'
          ? 'The program did not answer in time.'
          : 'The program crashed, or could not be started.',
      );
    return score === null
      ? failed(one, 'The program gave a score that is no number.', `${answers[place]}\n${said}`)
      : scored(one[0], one[1], { score });
  });
}
