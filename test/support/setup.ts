import * as fc from 'fast-check';

// Seeded, so that a failure repeats.
fc.configureGlobal({ seed: 20261225, numRuns: 200 });
