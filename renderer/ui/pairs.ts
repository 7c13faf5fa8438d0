/** Lines of NAME=value; null if a line is not one. */
export function parsePairs(text: string): Record<string, string> | null {
  const pairs = text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => /^\s*([^=]*[^=\s])\s*=(.*)$/.exec(line));
  if (!pairs.every((pair) => pair !== null)) return null;
  return Object.fromEntries(pairs.map(([, name = '', value = '']) => [name, value.trim()]));
}

export function pairsText(pairs: Record<string, string> = {}): string {
  return Object.entries(pairs)
    .map((pair) => pair.join('='))
    .join('\n');
}
