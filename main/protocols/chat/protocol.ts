import { type MeasuredCell, ORIGINAL, type PlannedCell } from '../../base/cells.ts';
import type { ChatInput, Generation } from '../../base/chat.ts';
import type { Place } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import type { Slots } from '../../base/plan.ts';
import type { Materials, Rig } from '../../base/rig.ts';
import type { GenerationSource } from '../../subjects/chat/generation.ts';
import { RULES, type Rules } from '../../subjects/rules.ts';
import type { Citation, Dialogue, Extras, Grader, Protocol, ValuePath } from '../protocol.ts';
import type { RigFiles } from '../rig-files.ts';
import { chatCellView, type ChatCellView } from './cell.ts';
import { dialogueOfSetups } from './dialogue.ts';
import { collectEffects, itemKey } from './effects.ts';
import { judgedDialogue, judgementsIn, type Judging } from './judge.ts';
import { generationFor, type ModelsSource } from './models.ts';
import { presentChat } from './present/index.ts';
import { speedDigits } from './present/speed.ts';
import { onceEach, resolveSetups } from './resolve.ts';
import { bySetup, setupRigs, slotsOfSetups, type Vary } from './setups.ts';
import type { ChatShapes } from './shapes.ts';
import { chatSmoke, type ChatSmoke } from './smoke.ts';
import { collectSpeeds } from './speed.ts';

/** The keys that such a rig has, beside `rigHeader`. */
export interface ChatSource {
  models: ModelsSource;
  generation?: GenerationSource;
  vary?: Vary;
  concurrency?: number;
}

/** Only `summarize`, `present` and `extras` see a rig with `vary`. The others get one setup, as a rig of its own. */
export interface ChatKind<T extends ChatShapes, Source extends ChatSource>
  extends
    Pick<Protocol<T, Source>, 'kind' | 'versions' | 'schema' | 'lint' | 'summarize' | 'present'>,
    ChatSmoke<T>,
    ChatCellView<T> {
  resolve(source: Source, files: RigFiles): OwnParts<T> | Promise<OwnParts<T>>;
  grader(rig: Rig<T>, materials: Materials, rules: Rules): Grader<T>;
  /** Every model is given these. */
  slots(rig: Rig<T>): Slots;
  /** `generation` is the rig's with the model's own on top. */
  requests(rig: Rig<T>, materials: Materials): (cell: PlannedCell, generation: Generation) => ChatInput;
  /** For effects. Null where right and wrong do not apply. */
  passed?(grade: T['grade']): boolean | null;
  /** What is resampled together. Default: the item. */
  taskOf?(rig: Rig<T>, cell: PlannedCell): string;
  /** A model's share of passed cells in one setup, to draw against its speed. */
  quality?(summary: T['summary'], subject: string, variant: string): number | null;
  /** Its own headline says what the setups do. */
  tellsOfSetups?: true;
  judging?: Judging<T>;
  /** For cells of several exchanges other than an answer and its judges. `inputs` gives a cell's first request. */
  dialogue?(this: void, inputs: Protocol<T>['inputs'], rules: Rules): Dialogue<T>;
  extras?: Extras<T>;
}

/** A resolved rig without its models, settings and versions. */
export interface OwnParts<T extends ChatShapes> {
  stimulus: Omit<T['stimulus'], 'builder' | 'generation'>;
  analysis: Omit<T['analysis'], 'grader'>;
  metadata: T['metadata'];
  findings?: Finding[];
  rowPlaces?: Place[];
  /** Of its helpers. */
  locations?: Record<string, string>;
}

/** A kind of study that asks language models. This sees to models, settings, setups, judges, smoke cells and speed. */
export function chatProtocol<T extends ChatShapes, Source extends ChatSource>(
  kind: ChatKind<T, Source>,
  rules: Rules = RULES,
): Protocol<T, Source> {
  const inputsOfSetup = (rig: Rig<T>, materials: Materials): ((cell: PlannedCell) => ChatInput) => {
    const requestOf = kind.requests(rig, materials);
    const generations = new Map(
      rig.roster.map((subject) => [subject.name, generationFor(rig.stimulus.generation, subject)]),
    );
    return (cell) => requestOf(cell, generations.get(cell.subject) ?? rig.stimulus.generation);
  };
  const { judging } = kind;
  const dialogue =
    kind.dialogue?.(inputsOfSetup, rules) ?? (judging && judgedDialogue(judging, inputsOfSetup, rules));
  return {
    kind: kind.kind,
    versions: kind.versions,
    schema: kind.schema,
    resolve: (source, files) => resolveSetups(kind, source, files),
    plan(rig) {
      const slots = slotsOfSetups(rig, (setup) => kind.slots(setup));
      return () => slots;
    },
    inputs(rig, materials) {
      const inputs = bySetup(rig, (setup) => inputsOfSetup(setup, materials));
      return (cell) => inputs(cell)(cell);
    },
    lint: (rig, materials, rowPlaces) =>
      onceEach([...setupRigs(rig).values()].flatMap((setup) => kind.lint(setup, materials, rowPlaces))),
    smoke: chatSmoke(kind, inputsOfSetup),
    grader(rig, materials) {
      const graders = bySetup(rig, (setup) => kind.grader(setup, materials, rules));
      return (cell, output, baseline) => graders(cell)(cell, output, baseline);
    },
    summarize: (rig, cells) => summarizeChats(kind, rig, cells),
    present: (columns, prose, locale) => presentChat(kind, columns, prose, locale),
    cell: chatCellView(kind),
    extras: {
      settingsOf: ({ stimulus }, subject) => ({
        ...(subject.settings as object),
        generation: generationFor(stimulus.generation, subject),
      }),
      concurrency: ({ stimulus }) => stimulus.concurrency ?? 1,
      dialogue: dialogue && dialogueOfSetups(dialogue, inputsOfSetup),
      judgements:
        judging && ((rig, cell) => judgementsIn(judging, bySetup(rig, (setup) => setup)(cell), cell, rules)),
      ...kind.extras,
      cite: (summary, path) => citeShared(path) ?? kind.extras?.cite?.(summary, path) ?? {},
    },
  };
}

function summarizeChats<T extends ChatShapes>(
  kind: Pick<ChatKind<T, never>, 'summarize' | 'taskOf' | 'passed'>,
  rig: Rig<T>,
  cells: Iterable<MeasuredCell<T>>,
): T['summary'] {
  const { setups } = rig.stimulus;
  const speeds = collectSpeeds();
  const setupOf = bySetup(rig, (setup) => setup);
  const effects =
    setups && collectEffects(setups, (cell) => kind.taskOf?.(setupOf(cell), cell) ?? itemKey(cell));
  const watched = Iterator.from(cells).map((cell) => {
    speeds.add(cell, setups ? cell.variant : ORIGINAL);
    effects?.add(cell, cell.grade && (kind.passed?.(cell.grade) ?? null));
    return cell;
  });
  const summary = kind.summarize(rig, watched);
  return { ...summary, speed: speeds.entries(), ...(effects && { effects: effects.entries() }) };
}

function citeShared({ keys, scope }: ValuePath): Citation | null {
  const [top, leaf = ''] = [keys[0], keys.at(-1)];
  if (top === 'effects')
    return {
      digits: ['difference', 'low', 'high'].includes(leaf) ? 3 : leaf === 'secondsRatio' ? 1 : undefined,
    };
  if (top !== 'speed') return null;
  const variants = scope.variant === ORIGINAL ? { variants: undefined } : {};
  return {
    digits: speedDigits(keys[1] === 'spread' ? (keys[2] ?? '') : leaf),
    cells: { ...variants, statuses: ['done', 'truncated'] },
  };
}
