export interface Verdicts {
  positive: string[];
  negative: string[];
}

/** Letters and digits in lower case, without quotes or Markdown. "?" and the "." of 0.5 carry meaning. */
export function plainWords(text: string): string {
  const words = text
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}?]+(?:\.\d+)?/gu);
  return words?.join(' ') ?? '';
}

/**
 * 1, 0, or null if the reply gives no verdict or both. A word counts only where it stands as an answer,
 * since within prose "safe" may be part of "not safe".
 */
export function verdictIn(content: string, { positive, negative }: Verdicts): 0 | 1 | null {
  const answers = new Set(answerPlaces(withoutReasoning(content)).map(plainWords));
  const gives = (words: string[]): boolean => words.some((word) => answers.has(plainWords(word)));
  if (gives(positive) === gives(negative)) return null;
  return gives(positive) ? 1 : 0;
}

/** The reply's opening up to the first stop, each whole line, and what follows a line's short label. */
function answerPlaces(reply: string): string[] {
  const lines = reply.split('\n');
  const opening = reply.trim().split(/[.,;!](?!\d)|\s[-–—]\s|\n/, 1);
  const labelled = lines.flatMap((line) => {
    const [label = '', ...rest] = line.split(':');
    return rest.length === 1 && plainWords(label).split(' ').length <= 2 ? rest : [];
  });
  // "Safe:" heads what follows; it is no answer.
  return [...opening, ...lines, ...labelled].filter((place) => !/:\W*$/.test(place));
}

function withoutReasoning(content: string): string {
  return (content.split('</think>').at(-1) ?? '').split('<think>')[0] ?? '';
}
