import type { PlannedCell } from '../../base/cells.ts';
import type { ChatInput, Generation } from '../../base/chat.ts';
import type { Finding } from '../../base/findings.ts';
import type { Slots } from '../../base/plan.ts';
import type { Rig } from '../../base/rig.ts';
import { builderMark, NEWEST } from '../../base/versions.ts';
import { type GenerationSource, resolveGeneration } from '../../subjects/chat/generation.ts';
import type { Extras, Protocol } from '../protocol.ts';
import type { RigFiles } from '../rig-files.ts';
import { chatCellView, type ChatCellView } from './cell.ts';
import { generationFor, type ModelsSource, resolveModels } from './models.ts';
import type { ChatShapes } from './shapes.ts';
import { chatSmoke, type ChatSmoke } from './smoke.ts';

/** The keys that such a rig has, beside `rigHeader`. */
export interface ChatSource {
  models: ModelsSource;
  generation?: GenerationSource;
}

export interface ChatKind<T extends ChatShapes, Source extends ChatSource>
  extends
    Pick<Protocol<T, Source>, 'kind' | 'schema' | 'lint' | 'grader' | 'summarize' | 'present'>,
    ChatSmoke<T>,
    ChatCellView<T> {
  resolve(source: Source, files: RigFiles, builder: number): OwnParts<T> | Promise<OwnParts<T>>;
  /** Every model is given these. */
  slots(rig: Rig<T>): Slots;
  /** `generation` is the rig's with the model's own on top. */
  requests(rig: Rig<T>): (cell: PlannedCell, generation: Generation) => ChatInput;
  extras?: Extras<T>;
}

/** A resolved rig without its models, settings and versions. */
export interface OwnParts<T extends ChatShapes> {
  stimulus: Omit<T['stimulus'], keyof ChatShapes['stimulus']>;
  analysis: Omit<T['analysis'], keyof ChatShapes['analysis']>;
  metadata: T['metadata'];
  findings?: Finding[];
}

/** A kind of study that asks language models. This sees to models, settings, versions, smoke cells and replies. */
export function chatProtocol<T extends ChatShapes, Source extends ChatSource>(
  kind: ChatKind<T, Source>,
): Protocol<T, Source> {
  const inputs = (rig: Rig<T>): ((cell: PlannedCell) => ChatInput) => {
    const requestOf = kind.requests(rig);
    const subjects = new Map(rig.roster.map((subject) => [subject.name, subject]));
    return (cell) => requestOf(cell, generationFor(rig.stimulus.generation, subjects.get(cell.subject)));
  };
  return {
    ...kind,
    async resolve(source, files, builder) {
      const { stimulus, analysis, metadata, findings = [] } = await kind.resolve(source, files, builder);
      return {
        ...resolveModels(source.models, files, builder),
        stimulus: { ...builderMark(builder), generation: resolveGeneration(source.generation), ...stimulus },
        analysis: { grader: NEWEST.grader, ...analysis },
        metadata,
        disclosures: null,
        findings,
      };
    },
    plan(rig) {
      const slots = kind.slots(rig);
      return () => slots;
    },
    inputs,
    smoke: chatSmoke(kind, inputs),
    cell: chatCellView(kind),
    extras: {
      corrections: {
        analysis: ({ analysis }) => ({ ...analysis, grader: NEWEST.grader }),
        canDiffer: () => true,
      },
      settingsOf: ({ stimulus }, subject) => ({
        ...(subject.settings as object),
        generation: generationFor(stimulus.generation, subject),
      }),
      ...kind.extras,
    },
  };
}
