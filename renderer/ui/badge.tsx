import type { ReactNode } from 'react';
import type { Tone } from '../../main/document/blocks.ts';

/** `accent` marks what is in progress. */
export type BadgeTone = Tone | 'accent';

export function Badge({ tone = 'neutral', children }: { tone?: BadgeTone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Dot({ tone, label }: { tone: BadgeTone; label?: string }): ReactNode {
  return <span className={`dot ${tone}`} role={label && 'img'} aria-label={label} title={label} />;
}
