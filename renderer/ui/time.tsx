import type { ReactNode } from 'react';
import type { Language } from '../../main/document/locale.ts';
import { useLocale } from '../client/locale.ts';

const STYLES = {
  day: { dateStyle: 'full' },
  clock: { timeStyle: 'short' },
  moment: { dateStyle: 'medium', timeStyle: 'short' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

type TimeStyle = keyof typeof STYLES;

/** In the reader's time zone, unlike a report, which is in UTC. */
export function localTime(lang: Language, iso: string, as: TimeStyle = 'moment'): string {
  return new Date(iso).toLocaleString(lang === 'de' ? 'de-DE' : 'en-GB', STYLES[as]);
}

export function Time({ iso, as }: { iso: string; as?: TimeStyle }): ReactNode {
  const { lang, dateTime } = useLocale();
  return (
    <time className="muted numeric" dateTime={iso} title={dateTime(iso)}>
      {localTime(lang, iso, as)}
    </time>
  );
}
