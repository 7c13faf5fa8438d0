import type { ReactNode } from 'react';
import { printable } from '../../main/document/plain.ts';

/** A finding's or an error's words, which mark keys and commands with backticks as the terminal shows them. */
export function Message({ text }: { text: string }): ReactNode {
  return printable(text)
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
