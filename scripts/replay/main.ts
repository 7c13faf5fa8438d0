/**
 * Grades published replies, and compares with their sets' own verdicts.
 *
 *   npm run replay -- FOLDER [--set NAME] [--every 8 --from 1] [--disagreements FILE]
 *
 * FOLDER holds clones of TIGER-AI-Lab/MMLU-Pro, qtli/GSM-Plus, princeton-nlp/LLMBar and openai/grade-school-math.
 * The rules were tuned on questions with even numbers, so an odd `--from` with an even `--every` is held out.
 */
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createRandom } from '../../main/stats/random.ts';
import { SETS } from './sets.ts';

const MOST_LISTED = 200;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    set: { type: 'string', multiple: true },
    every: { type: 'string', default: '1' },
    from: { type: 'string', default: '0' },
    disagreements: { type: 'string' },
  },
});
const [folder] = positionals;
if (folder === undefined) throw new Error('Name the folder that holds the clones.');

const listed: string[] = [];
const table: Record<string, object> = {};
for (const [set, repliesIn] of Object.entries(SETS)) {
  if (values.set && !values.set.includes(set)) continue;
  const counts = { replies: 0, unreadable: 0, onlyWePass: 0, onlyTheyPass: 0 };
  const differing: { line: string; draw: number }[] = [];
  const random = createRandom(1, set);
  for (const one of repliesIn(folder)) {
    if (one.question % Number(values.every) !== Number(values.from)) continue;
    const { read, passed } = one.grade();
    counts.replies++;
    if (read === null) counts.unreadable++;
    if (passed !== one.published.passed) counts[passed ? 'onlyWePass' : 'onlyTheyPass']++;
    // For a judge, either verdict is a result.
    if (set.startsWith('llmbar') ? read !== one.published.read : passed !== one.published.passed)
      differing.push({ line: JSON.stringify({ set, ...one, read, passed }), draw: random.int(2 ** 31) });
  }
  table[set] = { ...counts, disagreements: differing.length };
  differing.sort((a, b) => a.draw - b.draw);
  listed.push(...differing.slice(0, MOST_LISTED).map(({ line }) => line));
}
console.table(table);
if (values.disagreements) writeFileSync(values.disagreements, `${listed.join('\n')}\n`);
