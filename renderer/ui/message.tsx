import type { ReactNode } from 'react';
import { translated } from '../../main/document/messages/index.ts';
import { printable } from '../../main/document/plain.ts';
import { useLocale } from '../client/locale.ts';

/** A finding's or an error's words in the chosen language. They mark keys and commands with backticks as the terminal shows them. */
export function Message({ text }: { text: string }): ReactNode {
  return printable(translated(text, useLocale()))
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
