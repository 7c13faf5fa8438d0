/**
 * The matches of a sticky pattern that begin where a line does. They are those of `matchAll` with a look behind for
 * the line feed, which tries every position and so takes many times as long. The pattern must not match nothing.
 */
export function matchLineStarts(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let start = 0; ;) {
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (match) matches.push(match);
    const lineEnd = text.indexOf('\n', match ? pattern.lastIndex - 1 : start);
    if (lineEnd < 0) return matches;
    start = lineEnd + 1;
  }
}
