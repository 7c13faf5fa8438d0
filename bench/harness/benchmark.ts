/** What a file in the registry exports as `benchmark`. It throws if a contestant did not do the work. */
export interface Benchmark {
  about: string;
  /** Unless `--rounds` says otherwise. */
  rounds: number;
  run(trial: Trial): Promise<Figure[]>;
}

export interface Trial {
  /** Empty, and removed afterwards. */
  folder: string;
  rounds: number;
  /** A count of rows or cells, scaled by `--size`. */
  sized: (full: number) => number;
}

export type Target = { atMost: number } | { atLeast: number };

/** One line of the printed table. */
export interface Figure {
  what: string;
  unit: 'seconds' | 'bytes' | 'number';
  /** Null where this platform cannot measure it. */
  value: number | null;
  /** What it is set against, in the same unit and from the same rounds. */
  beside?: { what: string; value: number | null };
  /** The ratio is `value / beside`, or with this `beside / value`: "so many times faster". */
  inverse?: boolean;
  /** For the ratio; for the value itself where nothing stands beside it. */
  target?: Target;
}
