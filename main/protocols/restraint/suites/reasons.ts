import type { Locale } from '../../../document/locale.ts';
import type { SkippedRow, SkipReason } from '../shapes.ts';

const REASONS: Readonly<Record<SkipReason, [en: string, de: string]>> = {
  'not-json': ['it is not valid JSON', 'sie ist kein gültiges JSON'],
  'other-shape': ['it does not have the layout of this suite', 'sie hat nicht den Aufbau dieser Sammlung'],
  'repeated-id': ['its id is already taken', 'ihre Kennung ist schon vergeben'],
  'several-turns': ['it needs several replies in a row', 'sie verlangt mehrere Antworten nacheinander'],
  'several-calls': ['it needs several calls at once', 'sie verlangt mehrere Aufrufe zugleich'],
  'no-answer': ['it has no accepted answer to check', 'zu ihr gibt es keine prüfbare Musterantwort'],
  'tool-not-offered': [
    'its answer uses a tool that is not on offer',
    'ihre Musterantwort nutzt ein nicht angebotenes Werkzeug',
  ],
  'argument-unknown': [
    'its answer names an argument that the tool lacks',
    'ihre Musterantwort nennt ein Argument, das dem Werkzeug fehlt',
  ],
  'argument-without-value': [
    'its answer gives no value for a needed argument',
    'ihre Musterantwort lässt ein nötiges Argument ohne Wert',
  ],
};

export function describeSkip({ reason, about }: SkippedRow, locale: Locale): string {
  return locale.say(...REASONS[reason]) + (about === null ? '' : ` (${about})`);
}
