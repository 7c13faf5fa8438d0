import type { Json } from './json.ts';

/** A column's name without what people vary: case, spaces, `_`, `-` and invisible characters. */
export function columnKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\-\p{Cf}]+/gu, '');
}

/** The columns that a name can mean: none, one, or several when it is ambiguous. An exact match wins. */
export function matchColumns(columns: readonly string[], wanted: string): string[] {
  const exact = columns.filter((column) => column === wanted);
  return exact.length > 0 ? exact : columns.filter((column) => columnKey(column) === columnKey(wanted));
}

export function isBlank(value: Json | undefined): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** A cell as a model reads it. Text stays exactly as it is; lists and objects become compact JSON. */
export function readText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The words that spreadsheets write for truth values in their main languages. */
const TRUE_WORDS = ['true', 'wahr', 'vrai', 'verdadero', 'verdadeiro', 'vero', 'waar', 'sant', 'prawda'];
const FALSE_WORDS = ['false', 'falsch', 'faux', 'falso', 'onwaar', 'falskt', 'fałsz'];

const NUMBER = /^([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+))(?:e([+-]?\d+))?\s?(%?)$/i;

/** Whether a number such as 1,234 or 1.234 may as well hold a thousands separator. */
export function mayBeGrouped(text: string): boolean {
  return /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

/**
 * The number in a cell: `1.0`, `0,5`, `5e-3`, `50%`, and `TRUE` or `WAHR` as 1. Null for anything else,
 * and for what is ambiguous: `1,234` where the decimal sign is a point, `1.234` where it is a comma.
 */
export function readNumber(value: Json | undefined, decimalComma: boolean): number | null {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (typeof value !== 'string') return null;
  const text = value.trim().toLowerCase().replace('−', '-');
  if (TRUE_WORDS.includes(text)) return 1;
  if (FALSE_WORDS.includes(text)) return 0;
  const [, digits, exponent = '0', percent] = NUMBER.exec(text) ?? [];
  if (digits === undefined) return null;
  if (mayBeGrouped(text) && text.includes(',') !== decimalComma) return null;
  // Moving the exponent keeps 7.1% equal to 0.071, which a division would not.
  const number = Number(`${digits.replace(',', '.')}e${Number(exponent) - (percent ? 2 : 0)}`);
  return Number.isFinite(number) ? number + 0 : null;
}

/**
 * A label in the form in which labels are compared: a number where it reads as one, else its text trimmed,
 * in NFC and lower case. Null for an empty cell.
 */
export function readLabel(value: Json | undefined, decimalComma: boolean): number | string | null {
  if (isBlank(value)) return null;
  return readNumber(value, decimalComma) ?? readText(value).trim().normalize('NFC').toLowerCase();
}
