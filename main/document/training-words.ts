import type { Installation, Steps } from '../base/progress.ts';
import type { RecordOf } from '../base/records.ts';
import type { Locale } from './locale.ts';
import { translated } from './messages/index.ts';

export function installationWords(locale: Locale, { what, bytes: size }: Installation): string {
  const { say, bytes } = locale;
  return say(
    `The first use installs ${what}: about ${bytes(size)} on disk.`,
    `Beim ersten Mal wird installiert (${translated(what, locale)}): etwa ${bytes(size)}.`,
  );
}

export function stepsWords({ say, integer, decimal }: Locale, { done, total, losses }: Steps): string {
  const loss = losses.at(-1)?.[1];
  return `${say('step', 'Schritt')} ${integer(done)}/${integer(total)}${loss === undefined ? '' : `, ${say('loss', 'Loss')} ${decimal(loss, 3)}`}`;
}

export function needsWords(
  { say, bytes }: Locale,
  { memoryBytes, diskBytes }: NonNullable<RecordOf<'smoke'>['needs']>,
): string {
  const memory =
    memoryBytes === null
      ? ''
      : say(`${bytes(memoryBytes)} of memory and `, `${bytes(memoryBytes)} Speicher und `);
  return say(
    `It needs about ${memory}${bytes(diskBytes)} of disk.`,
    `Er braucht etwa ${memory}${bytes(diskBytes)} auf dem Datenträger.`,
  );
}
