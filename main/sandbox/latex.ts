import { createRequire } from 'node:module';
import { createContext, Script } from 'node:vm';
import type * as LatexSyntax from '@cortex-js/compute-engine/latex-syntax';
import type { Json } from '../base/json.ts';
import { lazy } from '../base/lists.ts';

/**
 * The parser backtracks over bars, brackets and operators that bind what follows them, in exponential time. These limits
 * lie above any final answer, and give the same verdict on every machine.
 */
const MOST = { characters: 1000, braces: 10, brackets: 5, bars: 8, binders: 2 };
const BARS = /\||\\[lr]?[vV]ert/g;
const BINDERS = /\\(?:[io]*int|sum|(?:co)?prod|lim|forall|n?exists|big[a-z]+)(?![a-z])/g;
/** Only for what those limits let through. */
const LONGEST_MS = 2000;

/** Loaded when it is first needed, as most rigs never do. */
const parser = lazy(() => {
  const require = createRequire(import.meta.url);
  const { parse } = require('@cortex-js/compute-engine/latex-syntax') as typeof LatexSyntax;
  return { context: createContext({ parse }), script: new Script('parse(latex)') };
});

/** A stranger's LaTeX as MathJSON, without evaluating it. Null where it is too long or too deep to be an answer. */
export function parseLatex(latex: string): Json {
  if (!isWithinLimits(latex)) return null;
  const { context, script } = parser();
  try {
    return script.runInContext(Object.assign(context, { latex }), { timeout: LONGEST_MS }) as Json;
  } catch {
    return null;
  }
}

function isWithinLimits(latex: string): boolean {
  const times = (pattern: RegExp): number => latex.match(pattern)?.length ?? 0;
  return (
    latex.length <= MOST.characters &&
    times(BARS) <= MOST.bars &&
    times(BINDERS) <= MOST.binders &&
    depthOf(latex, /(\{)|\}/g) <= MOST.braces &&
    depthOf(latex, /([([]|\\(?:\{|lfloor|lceil|langle|begin))|[)\]]|\\(?:\}|rfloor|rceil|rangle|end)/g) <=
      MOST.brackets
  );
}

/** The first group of `marks` opens. */
function depthOf(latex: string, marks: RegExp): number {
  let [depth, deepest] = [0, 0];
  for (const [, opens] of latex.matchAll(marks)) {
    depth = opens ? depth + 1 : Math.max(0, depth - 1);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
