/** A word up to this long is never cut, except where the typesetter hyphenates. */
const WHOLE_WORD = 18;
/** A longer stretch without any separator, such as a hash, may be cut anywhere. */
const WHOLE_STRETCH = 26;

/**
 * A text in pieces between which a line may break, beside its spaces. Neither Typst nor TeX breaks
 * a hash or compact JSON by itself.
 */
export function breakablePieces(text: string): string[] {
  const pieces = [''];
  for (const word of text.split(/(\s+)/)) {
    const [first = '', ...rest] = word.length > WHOLE_WORD ? cut(word) : [word];
    pieces.push(`${pieces.pop()}${first}`);
    for (const piece of rest) pieces.push(piece);
  }
  return pieces;
}

function cut(word: string): string[] {
  return word
    .split(/(?<=[/_:,;.=&\\|}\])-])(?=[\p{L}\p{N}"{[(\\])/u)
    .flatMap((stretch) => (stretch.length > WHOLE_STRETCH ? clusters(stretch) : [stretch]));
}

/** Runs of four characters. Accents and joined emoji stay with their base. */
function clusters(stretch: string): string[] {
  return stretch.match(/(?:[^](?:[\p{M}\p{Emoji_Modifier}]|\u200d[^]){0,8}){1,4}/gu) ?? [];
}
