import type { ChatOutput } from '../../../base/chat.ts';

export interface Speed {
  tokensPerSecond: number | null;
  /** The longest load that the server reported. */
  loadSeconds: number | null;
  /** Why a figure is null, by its name. */
  absent: Record<string, string>;
}

/** All reply tokens over the time spent on them, by the server's own counts. `speed` has the medians. */
export function collectSpeed(): { add(output: ChatOutput): void; speed(): Speed } {
  let [tokens, seconds, longestLoad] = [0, 0, null as number | null];
  return {
    add({ replyTokens, timedTokens = replyTokens, replySeconds, loadSeconds }) {
      if (timedTokens !== null && replySeconds)
        [tokens, seconds] = [tokens + timedTokens, seconds + replySeconds];
      if (loadSeconds !== null) longestLoad = Math.max(longestLoad ?? loadSeconds, loadSeconds);
    },
    speed: () => ({
      tokensPerSecond: seconds > 0 ? tokens / seconds : null,
      loadSeconds: longestLoad,
      absent: {
        ...(seconds <= 0 && { tokensPerSecond: 'the server reported no timings' }),
        ...(longestLoad === null && { loadSeconds: 'the server reported no load time' }),
      },
    }),
  };
}
