const CLOSERS: Readonly<Record<string, string>> = { '"': '"', '`': '`', '(': ')' };

/** Sentences and the space between them, in turns. What is quoted or in brackets ends no sentence. */
export function sentencesAndGaps(text: string): string[] {
  const pieces: string[] = [];
  const lastBracket = text.lastIndexOf(')');
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    const closer = CLOSERS[char];
    if (closer && (char !== '(' || at < lastBracket)) at = Math.max(at, text.indexOf(closer, at + 1));
    else if (char === '\n' || (char === ' ' && /[.?]/.test(text.charAt(at - 1)))) {
      const gap = at;
      while (/\s/.test(text.charAt(at + 1))) at++;
      pieces.push(text.slice(start, gap), text.slice(gap, at + 1));
      start = at + 1;
    }
  }
  return [...pieces, text.slice(start)];
}
