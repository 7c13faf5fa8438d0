/** What a workbook's cells show, where that is not their value. The library that reads the values drops the formats. */
import { posix } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { format, getFormatFromId, isDateFormat } from 'numfmt';
import { Parser } from 'saxen';

/** By sheet, and by "ROW COLUMN", both counted from 0. */
export type ShownCells = Record<string, Record<string, string>>;

/** Excel shows these two in the reader's own order of day and month, which the file does not hold. */
const LOCAL_DATES: Record<string, string> = { 14: 'yyyy-mm-dd', 22: 'yyyy-mm-dd hh:mm' };
const DAYS_BEFORE_1904 = 1462;

type Attributes = Record<string, string | undefined>;
type Walk = (
  path: string,
  open: (name: string, attributes: Attributes) => void,
  text?: (text: string) => void,
) => void;

export function shownCells(bytes: Uint8Array): ShownCells {
  const parts = unzipSync(bytes, {
    filter: ({ name }) => /\.(?:xml|rels)$/.test(name) && !/sharedStrings/.test(name),
  });
  const walk: Walk = (path, open, text) => {
    const parser = new Parser();
    parser.on('openTag', (name, attributes, decode) => {
      const plain = Object.entries(attributes()).map(([key, value]) => [localName(key), decode(value)]);
      open(localName(name), Object.fromEntries(plain) as Attributes);
    });
    if (text) parser.on('text', (value, decode) => text(decode(value)));
    if (parts[path]) parser.parse(strFromU8(parts[path]));
  };
  const paths = new Map<string | undefined, string>();
  walk('xl/_rels/workbook.xml.rels', (_, { Id, Target = '', Type = '' }) =>
    paths.set(Type.endsWith('/styles') ? 'styles' : Id, posix.resolve('/xl', Target).slice(1)),
  );
  const formats = formatsIn(paths.get('styles') ?? '', walk);
  const sheets: [string, Record<string, string>][] = [];
  let epoch = 0;
  walk('xl/workbook.xml', (element, { name = '', id, date1904 }) => {
    if (date1904 === '1' || date1904 === 'true') epoch = DAYS_BEFORE_1904;
    if (element === 'sheet') sheets.push([name, shownIn(paths.get(id) ?? '', walk, formats, epoch)]);
  });
  return Object.fromEntries(sheets);
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** The number format of each cell style. */
function formatsIn(path: string, walk: Walk): (string | undefined)[] {
  const own = new Map<string, string | undefined>();
  const formats: (string | undefined)[] = [];
  let list = '';
  walk(path, (element, { numFmtId = '0', formatCode }) => {
    if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(element)) list = element;
    if (element === 'numFmt' && list === 'numFmts') own.set(numFmtId, formatCode);
    if (element === 'xf' && list === 'cellXfs')
      formats.push(own.get(numFmtId) ?? LOCAL_DATES[numFmtId] ?? getFormatFromId(Number(numFmtId)));
  });
  return formats;
}

function shownIn(
  path: string,
  walk: Walk,
  formats: (string | undefined)[],
  epoch: number,
): Record<string, string> {
  const shown: Record<string, string> = {};
  let [row, column, element, cell] = [-1, -1, '', {} as Attributes];
  const open = (name: string, attributes: Attributes): void => {
    element = name;
    if (name === 'row') [row, column] = [Number(attributes.r ?? row + 2) - 1, -1];
    if (name !== 'c') return;
    cell = attributes;
    const letters = [...(attributes.r?.replace(/\d/g, '') ?? '')];
    column =
      letters.length > 0
        ? letters.reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0) - 1
        : column + 1;
  };
  walk(path, open, (stored) => {
    if (element !== 'v' || stored.trim() === '') return;
    const { t: type = 'n', s: style = '0' } = cell;
    const text =
      type === 'e' ? stored : type === 'n' ? formatted(Number(stored), formats[Number(style)], epoch) : null;
    if (text) shown[`${row} ${column}`] = text;
  });
  return shown;
}

function formatted(value: number, pattern: string | undefined, epoch: number): string | null {
  // A sum such as 0.1 + 0.2 is stored with 17 digits, and shown with at most 15.
  const plain = Number(value.toPrecision(15));
  if (!pattern || /^(?:general|@)$/i.test(pattern))
    return Number.isInteger(value) || plain === value ? null : String(plain);
  try {
    const shown = format(pattern, value + (isDateFormat(pattern) ? epoch : 0), { nbsp: false })
      .trim()
      .replace(/ {2,}/g, ' ');
    // Accountants write 0 as a dash, and may show a loss by its colour alone.
    if (value === 0 && /^[\p{Sc} ]*-[\p{Sc} ]*$/u.test(shown)) return null;
    const isOnlyColoured = value < 0 && /;\[[a-z]{3}/i.test(pattern) && /^[^-−(]*[1-9][^-−(]*$/.test(shown);
    return isOnlyColoured ? `-${shown}` : shown;
  } catch {
    return null;
  }
}
