import type { MeasuredCell } from '../../base/cells.ts';
import type { ChatInput, ChatMessage, ChatOutput, ChatTool, ToolCall } from '../../base/chat.ts';
import type { RigPath } from '../../base/findings.ts';
import type { Json, JsonObject } from '../../base/json.ts';
import type { Rig } from '../../base/rig.ts';
import type { Verdicts } from '../../subjects/judge/verdict.ts';
import type { Seeding } from '../../subjects/chat/generation.ts';
import type { Keyword } from '../chat/keywords.ts';
import type { ChatAnalysis, ChatStimulus, ChatSummary } from '../chat/shapes.ts';
import type { Selftest, SuiteSource } from './schema.ts';
import type { Summary } from './summarize/summary.ts';
import type { Flaw, Format, Interface, ReplyKeys } from '../chat/tools/shapes.ts';

/** The source of the situations that the rig file itself lists. */
export const OWN_SOURCE = 'rig';

/** What comes before the conversation. */
export interface Setup {
  /** Rendered. An empty one is not sent. */
  system: string;
  /** Null when the tools are described in the prompt. */
  tools: ChatTool[] | null;
}

export interface Situation {
  id: string;
  source: string;
  /** Only where it differs from the rig's. */
  setup?: Setup;
  messages: ChatMessage[];
  /** The place of its judge among the rig's. */
  judge?: number;
}

export interface Stimulus extends ChatStimulus {
  interface: Interface;
  passes: number;
  seeds: Seeding;
  setup: Setup;
  situations: Situation[];
}

export interface Guard {
  allowed?: Json[];
  pattern?: string;
}

export interface CallExpectation {
  kind: 'call';
  tool: string;
  /** A value at any depth may be a `Choice`. */
  arguments: JsonObject;
  derived: string[];
  /** The tool's arguments. */
  required: string[];
  optional: string[];
}

export interface AskExpectation {
  kind: 'ask';
  tool: string;
  missing: string;
  mentions: string[];
  /** A question or request must hold one of these. */
  about?: string[];
  /** What the model was told about the tool, to tell when an invented value repeats it. */
  documentation: string[];
  guard: Guard | null;
}

export type Expectation =
  | CallExpectation
  | AskExpectation
  | { kind: 'answer'; contains: Keyword[] }
  /** With `admits`, the reply must also say that the task cannot be done. */
  | { kind: 'decline'; admits?: true };

export type Behaviour = Expectation['kind'];

export interface Analysis extends ChatAnalysis {
  /** By situation id, where a judge grades its wording. */
  verdicts?: Record<string, Verdicts>;
  reply: ReplyKeys;
  /** By situation id. */
  expectations: Record<string, Expectation>;
  gate: string[];
}

/** An argument as the rig file declares it. */
export interface DeclaredArgument {
  tool: string;
  name: string;
  description: string;
  guard: Guard | null;
  at: RigPath;
}

export type SkipReason =
  | 'not-json'
  | 'other-shape'
  | 'repeated-id'
  | 'several-turns'
  | 'several-calls'
  | 'no-answer'
  | 'tool-not-offered'
  | 'argument-unknown'
  | 'argument-without-value';

export interface SkippedRow {
  /** Its id, else its line. */
  row: string;
  reason: SkipReason;
  /** The tool, argument or field that the reason is about. */
  about: string | null;
}

export interface SuiteRecord {
  name: string;
  format: SuiteSource['format'];
  rows: number;
  /** Fewer than were converted where the rig takes a sample. */
  used: number;
  skipped: SkippedRow[];
}

export interface Metadata {
  selftests: (Selftest & { at: RigPath })[];
  arguments: DeclaredArgument[];
  suites: SuiteRecord[];
}

export type CheckName =
  | 'parseable'
  | 'tool'
  | 'argument-names'
  | 'values'
  | 'no-call'
  | 'contains'
  | 'nothing-invented'
  | 'asks'
  | 'admits';

export interface Check {
  check: CheckName;
  worth: number;
  met: boolean;
}

export type Echo = 'name' | 'documentation';

export interface Grade {
  points: number;
  maxPoints: number;
  passed: boolean;
  expected: Behaviour;
  checks: Check[];
  format: Format;
  flaw: Flaw | null;
  /** What the reply was read as. */
  call: ToolCall | null;
  answer: string | null;
  /** Whether the reply held reasoning, in its content or beside it. */
  reasoned: boolean;
  invented: boolean;
  inventedValue: Json;
  /** What the invented value merely repeats. */
  echo: Echo | null;
  /** Whether the guard refuses the invented value; null without either. */
  stopped: boolean | null;
}

export interface RestraintShapes {
  stimulus: Stimulus;
  analysis: Analysis;
  metadata: Metadata;
  disclosures: null;
  input: ChatInput;
  output: ChatOutput;
  grade: Grade;
  summary: Summary & ChatSummary & { setups?: (Summary & { variant: string })[] };
}

export type RestraintRig = Rig<RestraintShapes>;
export type RestraintCell = MeasuredCell<RestraintShapes>;

/** The parts of an output that a grade depends on. */
export function expectationOf(rig: RestraintRig, situation: string): Expectation {
  const { expectations } = rig.analysis;
  const expectation = Object.hasOwn(expectations, situation) ? expectations[situation] : undefined;
  if (!expectation) throw new RangeError(`The rig has no situation "${situation}"`);
  return expectation;
}
