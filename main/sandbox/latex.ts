import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import type * as LatexSyntax from '@cortex-js/compute-engine/latex-syntax';
import type { Json } from '../base/json.ts';

/** Far above any final answer. */
const LONGEST = 1000;
const DEEPEST = 12;
/** The parser backtracks over brackets that do not pair up. Only for what the two limits above let through. */
const LONGEST_MS = 5000;

/** A stranger's LaTeX as MathJSON, without evaluating it. Null where it is too long or too deep to be an answer. */
export function parseLatex(latex: string): Json {
  if (latex.length > LONGEST || depthOf(latex) > DEEPEST) return null;
  // Loaded here, as most rigs never need it.
  const { parse } = createRequire(import.meta.url)(
    '@cortex-js/compute-engine/latex-syntax',
  ) as typeof LatexSyntax;
  try {
    return runInNewContext('parse(latex)', { parse, latex }, { timeout: LONGEST_MS }) as Json;
  } catch {
    return null;
  }
}

function depthOf(latex: string): number {
  let [depth, deepest] = [0, 0];
  for (const [mark] of latex.matchAll(/[()[\]{}]/g))
    deepest = Math.max(deepest, (depth = '([{'.includes(mark) ? depth + 1 : Math.max(0, depth - 1)));
  return deepest;
}
