import type { Finding } from './findings.ts';
import type { Digest } from './hash.ts';
import type { ReadProgress } from './store.ts';

export type Progress =
  | { phase: 'download'; file: string; bytes: number; totalBytes: number | null }
  | { phase: 'smoke'; study: string; subject: string; done: number; total: number }
  | { phase: 'finding'; finding: Finding }
  | { phase: 'locked'; run: Digest; study: string; planned: number; estimatedSeconds: number | null }
  | {
      phase: 'measure';
      run: Digest;
      subject: string;
      done: number;
      total: number;
      secondsLeft: number | null;
    }
  | { phase: 'analyse'; run: Digest }
  | ({ phase: 'read' } & ReadProgress);
