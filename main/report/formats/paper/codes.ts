export const BEYOND_ASCII = /[^\0-~]/gu;

/** "U+65E5" */
export function codeOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Typst source with these characters as their codes. Only its string literals have any beyond ASCII. */
export function spelledOut(source: string, characters: readonly string[]): string {
  const chosen = new Set(characters);
  return source.replace(BEYOND_ASCII, (one) => (chosen.has(one) ? `[${codeOf(one)}]` : one));
}
