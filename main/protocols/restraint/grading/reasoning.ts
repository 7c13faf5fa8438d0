export interface Parted {
  /** The content without its reasoning. */
  said: string;
  reasoning: string;
  /** Whether there was a tag at all, even around nothing. */
  tagged: boolean;
}

/** Sets aside `<think>…</think>`, all before a lone `</think>` and all after an unclosed `<think>`. */
export function partReasoning(content: string): Parted {
  const pieces = content.split(/(<\/?think>)/);
  let [said, reasoning] = ['', ''];
  let inside = false;
  for (const piece of pieces) {
    if (piece === '<think>') inside = true;
    else if (piece === '</think>') {
      if (!inside) [said, reasoning] = ['', reasoning + said];
      inside = false;
    } else if (inside) reasoning += piece;
    else said += piece;
  }
  return { said, reasoning, tagged: pieces.length > 1 };
}
