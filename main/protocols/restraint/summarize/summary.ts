import type { Json } from '../../../base/json.ts';
import type { Speed } from './total-speed.ts';

export type GateVerdict = 'pass' | 'fail' | 'incomplete';

/** Over graded cells only. */
export interface Tally {
  passed: number;
  of: number;
  points: number;
  maxPoints: number;
}

export interface FormatCounts {
  bare: number;
  fenced: number;
  surrounded: number;
  unparseable: number;
}

export interface ModelResult extends Tally {
  name: string;
  gate: GateVerdict;
  invented: number;
  format: FormatCounts;
  /** `distinct` counts different outputs among the passes. */
  situations: Record<string, Tally & { distinct: number }>;
}

export interface ModelDetails extends Speed {
  name: string;
  cells: { planned: number; done: number; truncated: number; errors: number };
  /** Graded replies that say nothing beside any reasoning. */
  empty: number;
  reasoned: number;
  /** Situations with at least two graded passes, and those of them whose passes are all the same bytes. */
  repeated: number;
  copies: number;
}

export interface SourceResult extends Tally {
  model: string;
  source: string;
  /** The right behaviour of these situations. */
  expected: 'call' | 'answer' | 'ask' | 'decline';
  invented: number;
}

export interface QuotedReply {
  model: string;
  situation: string;
  pass: number;
  reply: string;
}

export interface InventedValue extends QuotedReply {
  tool: string;
  argument: string;
  value: Json;
  echo: 'name' | 'documentation' | null;
  /** Null where the argument has no guard. */
  stopped: boolean | null;
}

/** What `results` adds for a restraint study. */
export interface Summary {
  interface: 'prompt' | 'native';
  /** The situations in the gate. */
  gate: string[];
  models: ModelResult[];
  modelDetails: ModelDetails[];
  /** Each situation over all models. */
  situations: (Tally & { id: string; source: string; invented: number })[];
  sources: SourceResult[];
  format: FormatCounts;
  inventions: InventedValue[];
  /** Cells that should have asked, and neither pass nor invent. */
  failedWithoutInventing: number;
  /** Invented calls, those of an argument with a guard, and those that it refuses. */
  guard: { invented: number; guarded: number; stopped: number };
  examples: (QuotedReply & { points: number; maxPoints: number })[];
}
