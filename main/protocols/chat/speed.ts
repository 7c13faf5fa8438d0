/** How fast each model was in each setup, from the replies that it ended or that a limit ended. */
import type { MeasuredCell } from '../../base/cells.ts';
import { type ChatOutput, usageOf } from '../../base/chat.ts';
import type { TurnResult } from '../../base/dialogue.ts';
import type { JsonObject } from '../../base/json.ts';
import { sum } from '../../base/lists.ts';
import { quantile } from '../../stats/quantile.ts';
import { numberIn } from '../../subjects/chat/fields.ts';
import { ONE_PIECE_MS } from '../../subjects/chat/stopwatch.ts';
import type { ChatShapes } from './shapes.ts';

export interface Quartiles {
  low: number;
  high: number;
}

const MEASURES = [
  'firstTokenMs',
  'tokensPerSecond',
  'promptTokensPerSecond',
  'tokensPerAnswer',
  'secondsPerAnswer',
  'ownTokensPerSecond',
] as const;
export type SpeedMeasure = (typeof MEASURES)[number];

/** Medians over warm requests; the two that depend on the prompt leave cached prompts out too. */
export interface SpeedEntry extends Record<SpeedMeasure | 'loadSeconds', number | null> {
  subject: string;
  variant: string;
  /** The middle half of the requests. */
  spread: Partial<Record<SpeedMeasure, Quartiles>>;
  /** Whose durations gave `tokensPerSecond`. `ownTokensPerSecond` is always by our clock. */
  clock: 'server' | 'own';
  warm: number;
  /** Those that found the model unloaded, and the warm ones whose prompt the server had read before. */
  cold: { requests: number; firstTokenMs: number | null };
  cached: { requests: number; firstTokenMs: number | null };
  /** Why a figure is null, by its name. */
  absent: Record<string, string>;
}

export interface Timed extends Record<SpeedMeasure | 'loadSeconds', number | null> {
  isByServer: boolean;
  isCold: boolean;
  isCached: boolean;
  /** Why a figure is null although the server gave a count. */
  doubts?: Partial<Record<SpeedMeasure, string>>;
}

/** A load that the run did not expect, as when another program took the memory: long, and far above the usual. */
const RELOAD = { seconds: 0.5, times: 5 };
const CACHED_SHARE = 0.9;
const UNSTREAMED = { tokensPerSecond: 'not streamed', ownTokensPerSecond: 'not streamed' };
const UNCOUNTED = {
  tokensPerAnswer: 'reasoning not counted',
  ownTokensPerSecond: 'reasoning not counted',
  promptTokensPerSecond: 'reasoning not counted',
};

/** The cell's exchanges with its own subject. */
export function ownTurns(cell: MeasuredCell<ChatShapes>): { output: ChatOutput | null; facts: JsonObject }[] {
  if (cell.status !== 'done' && cell.status !== 'truncated') return [];
  return cell.turns?.filter((turn): turn is TurnResult<ChatOutput> => turn.helper === undefined) ?? [cell];
}

/** By our clock, from the request to the reply's end; null for a run of a release that kept no time. */
export function secondsOf(cell: MeasuredCell<ChatShapes>): number | null {
  const times = ownTurns(cell).map(({ facts }) => clockOf(facts)[1]);
  return times.length === 0 || times.includes(null) ? null : sum(times as number[]) / 1000;
}

export function clockOf({ ms }: JsonObject): [first: number | null, last: number | null] {
  return Array.isArray(ms) ? [numberIn(ms[0]), numberIn(ms[1])] : [null, null];
}

export function timed(output: ChatOutput | null, facts: JsonObject, isRepeat: boolean): Timed {
  const usage = output && !output.withheld ? usageOf(output) : Array.isArray(facts.usage) ? facts.usage : [];
  const [tokens = null, seconds, promptTokens, promptSeconds, cached, loadSeconds = null, timedTokens] =
    usage.map((value) => numberIn(value));
  const [first, last] = clockOf(facts);
  const isStreamed =
    first !== null &&
    last !== null &&
    last - first > ONE_PIECE_MS &&
    !output?.unstreamed &&
    !facts.unstreamed;
  // Counted as Ollama and llama.cpp count: all tokens over the time from the first on.
  const own = tokens && tokens > 1 && isStreamed ? (1000 * tokens) / (last - first) : null;
  const counted = timedTokens ?? tokens;
  // The prompt of a second request holds the reasoning, and the server had read most of it before.
  const readingSeconds = timedTokens ? null : (promptSeconds ?? (isStreamed ? first / 1000 : null));
  return {
    firstTokenMs: first,
    tokensPerSecond: counted && seconds ? counted / seconds : own,
    ownTokensPerSecond: own,
    promptTokensPerSecond: promptTokens && readingSeconds ? promptTokens / readingSeconds : null,
    tokensPerAnswer: tokens,
    secondsPerAnswer: last === null ? null : last / 1000,
    loadSeconds,
    doubts: timedTokens ? UNCOUNTED : tokens && last && !own ? UNSTREAMED : undefined,
    isByServer: Boolean(seconds),
    isCold: facts.warm === false,
    isCached:
      isRepeat || (cached ?? 0) > CACHED_SHARE * ((promptTokens ?? 0) + (promptSeconds ? (cached ?? 0) : 0)),
  };
}

export function collectSpeeds(timedOf = timed): {
  add(cell: MeasuredCell<ChatShapes>, variant: string): void;
  entries(): SpeedEntry[];
} {
  const entries: SpeedEntry[] = [];
  let current: { subject: string; variant: string; all: Timed[] } | null = null;
  const close = (): void =>
    void (
      current && entries.push({ subject: current.subject, variant: current.variant, ...speedOf(current.all) })
    );
  return {
    add(cell, variant) {
      if (current?.subject !== cell.subject || current.variant !== variant) {
        close();
        current = { subject: cell.subject, variant, all: [] };
      }
      for (const [turn, { output, facts }] of ownTurns(cell).entries())
        current.all.push(timedOf(output, facts, cell.pass > 1 || turn > 0));
    },
    entries() {
      close();
      return entries;
    },
  };
}

function speedOf(all: readonly Timed[]): Omit<SpeedEntry, 'subject' | 'variant'> {
  const sorted = (some: readonly Timed[], key: SpeedMeasure | 'loadSeconds'): Float64Array =>
    Float64Array.from(some.flatMap((one) => one[key] ?? [])).sort();
  const median = (values: Float64Array): number | null => (values.length > 0 ? quantile(values, 0.5) : null);
  const loads = sorted(all, 'loadSeconds');
  const reload = Math.max(RELOAD.seconds, RELOAD.times * (median(loads) ?? 0));
  const isCold = (one: Timed): boolean => one.isCold || (one.loadSeconds ?? 0) > reload;
  const [cold, warm] = [all.filter(isCold), all.filter((one) => !isCold(one))];
  const [cached, fresh] = [warm.filter(({ isCached }) => isCached), warm.filter(({ isCached }) => !isCached)];
  const [figures, spread, absent] = [
    {} as Record<SpeedMeasure, number | null>,
    {} as SpeedEntry['spread'],
    {} as SpeedEntry['absent'],
  ];
  for (const key of MEASURES) {
    const among = key === 'firstTokenMs' || key === 'promptTokensPerSecond' ? fresh : warm;
    const values = sorted(among, key);
    figures[key] = median(values);
    if (values.length > 0) spread[key] = { low: quantile(values, 0.25), high: quantile(values, 0.75) };
    else
      absent[key] =
        among.length > 0
          ? (among.find(({ doubts }) => doubts?.[key])?.doubts?.[key] ?? 'not reported')
          : warm.length > 0
            ? 'only cached prompts'
            : 'no warm request';
  }
  const loadSeconds = median(sorted(cold, 'loadSeconds'));
  if (loadSeconds === null) absent.loadSeconds = loads.length > 0 ? 'loaded already' : 'not reported';
  const apart = (some: readonly Timed[]): SpeedEntry['cold'] => ({
    requests: some.length,
    firstTokenMs: median(sorted(some, 'firstTokenMs')),
  });
  return {
    ...figures,
    loadSeconds,
    spread,
    clock: all.some(({ isByServer }) => isByServer) ? 'server' : 'own',
    warm: warm.length,
    cold: apart(cold),
    cached: apart(cached),
    absent,
  };
}
