/** Offsets into a text: the first character, and the one after the last. */
export interface Span {
  start: number;
  end: number;
}

/** A quoted string. Its span leaves out the quotes; its value has the escapes resolved. */
export interface Quoted extends Span {
  value: string;
}

export interface Member {
  key: Quoted;
  /** Null unless the value is a string. */
  text: Quoted | null;
}

export interface LooseObject extends Span {
  members: Map<string, Member>;
  parent: LooseObject | null;
  /** The parent's key under which it stands, directly or in a list. */
  under: string | null;
}

const MAX_DEPTH = 100;

/**
 * The objects anywhere in a text with their places, outer ones first. It reads JSON and Python's dicts, and
 * bears with prose around them and with an end that is cut off.
 */
export function findObjects(text: string): LooseObject[] {
  const objects: LooseObject[] = [];
  const open: { object: LooseObject; member: Member | null }[] = [];
  const marks = /[{}]|(?<=[{[,:]\s{0,200})["']/g;
  const colon = /\s*:/y;
  for (let mark = marks.exec(text); mark && open.length < MAX_DEPTH; mark = marks.exec(text)) {
    const frame = open.at(-1);
    if (mark[0] === '{') {
      const [parent, under] = [frame?.object ?? null, frame?.member?.key.value ?? null];
      const object = { start: mark.index, end: text.length, members: new Map(), parent, under };
      objects.push(object);
      open.push({ object, member: null });
    } else if (frame && mark[0] === '}') {
      frame.object.end = marks.lastIndex;
      open.pop();
    } else if (frame) {
      const quoted = readQuoted(text, mark.index);
      marks.lastIndex = colon.lastIndex = quoted.end + 1;
      if (colon.test(text)) {
        frame.member = { key: quoted, text: null };
        frame.object.members.set(quoted.value, frame.member);
      } else if (frame.member && /^\s*:\s*$/.test(text.slice(frame.member.key.end + 1, mark.index))) {
        frame.member.text = quoted;
      }
    }
  }
  return objects;
}

/** The offset of the quote that closes the string opening at `start`, or the text's length. */
function closingQuote(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let end = text.indexOf(quote, start + 1); end !== -1; end = text.indexOf(quote, end + 1)) {
    let slashes = 0;
    while (text[end - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return end;
  }
  return text.length;
}

function readQuoted(text: string, opening: number): Quoted {
  const span = { start: opening + 1, end: closingQuote(text, opening) };
  const raw = text.slice(span.start, span.end);
  try {
    return { ...span, value: raw.includes('\\') ? (JSON.parse(`"${raw}"`) as string) : raw };
  } catch {
    return { ...span, value: raw };
  }
}

/** Whether an object stands anywhere below one of these keys. */
export function standsBelow(object: LooseObject, keys: readonly string[]): boolean {
  for (let inner: LooseObject | null = object; inner; inner = inner.parent) {
    if (inner.under !== null && keys.includes(inner.under)) return true;
  }
  return false;
}
