import { matchLineStarts } from './line-starts.ts';
import { findObjects, standsBelow, type LooseObject, type Span } from './loose-json.ts';

/** A tool in a row's `descriptions`. Its own span is its whole entry, parameters included. */
export interface DeclaredTool extends Span {
  name: string;
  nameSpan: Span;
  /** The prose that says what it does, without name, quotes and parameters. Null if there is none. */
  description: Span | null;
}

/** A line that has the shape of a declaration. It may also be part of the entry above it. */
export interface Heading {
  name: string;
  nameSpan: Span;
  /** From the line's start to the first character of the description. */
  span: Span;
  bulleted: boolean;
}

/** `NAME:` or `NAME(arguments):` at column 0, perhaps as an item of a list or in Markdown's marks. */
const HEADING =
  /([-*•] |\d{1,3}[.)] )?(?:\*\*|`)?([^\s*`]\S{0,119}?|(?:[^\s:]{1,40} ){1,3}[^\s:]{1,40}?)(?:\*\*|`)?(?:\([^()\n]{0,500}\))? ?:(?:[ \t]+|(?=[\r\n]|$))/duy;

/** Words that head a section of a docstring. */
const SECTION =
  /^(?:notes?|args|arguments|param(?:eter)?s|returns?|raises|examples?|usage|warning|important|inputs?|outputs?|name|description|tools?)$/i;

const PARAMETERS = /\n[ \t]*(?:parameters|params|arguments|args):/i;
const SCHEMA_KEYS = [
  'parameters',
  'input_schema',
  'inputSchema',
  'output_schema',
  'properties',
  'arguments',
  'args',
];

/**
 * The tools that a `descriptions` text declares, in its order: blocks that start `NAME: description` as in
 * TS-Bench, or JSON tool lists as OpenAI, Anthropic and MCP write them. A name in `known` counts even
 * where it looks like prose, such as a tool called `note`.
 */
export function declaredTools(text: string, known: readonly string[] = []): DeclaredTool[] {
  const blocks = /^\s*[[{]/.test(text) ? [] : blockTools(text, known);
  return blocks.length > 0 ? blocks : jsonTools(text);
}

export function findHeadings(text: string): Heading[] {
  return matchLineStarts(text, HEADING).map((match) => {
    const [start = 0, end = 0] = match.indices?.[2] ?? [];
    const span = { start: match.index, end: match.index + match[0].length };
    return { name: text.slice(start, end), nameSpan: { start, end }, span, bulleted: match[1] !== undefined };
  });
}

function blockTools(text: string, known: readonly string[]): DeclaredTool[] {
  const likely = findHeadings(text).filter(
    (heading) => known.includes(heading.name) || declares(heading, text),
  );
  // Below a plain heading, a list holds that tool's parameters.
  const headings = likely[0]?.bulleted ? likely : likely.filter(({ bulleted }) => !bulleted);
  return headings.map(({ name, nameSpan, span }, index) => {
    const body = text.slice(span.end, headings[index + 1]?.span.start).trimEnd();
    const prose = body.split(PARAMETERS, 1)[0] ?? '';
    const description = {
      start: span.end + prose.length - prose.trimStart().length,
      end: span.end + prose.trimEnd().length,
    };
    return {
      name,
      nameSpan,
      start: span.start,
      end: span.end + body.length,
      description: prose.trim() ? description : null,
    };
  });
}

function declares({ name, span }: Heading, text: string): boolean {
  if (SECTION.test(name) || /^["'{[]/.test(name)) return false;
  if (!name.includes(' ')) return true;
  const described = /\S/.test(text.charAt(span.end));
  return described && name.split(' ').every((word) => /^\p{Lu}/u.test(word));
}

function jsonTools(text: string): DeclaredTool[] {
  const objects = findObjects(text).filter((object) => !standsBelow(object, SCHEMA_KEYS));
  const listed = objects.flatMap((object) => {
    const name = object.members.get('name')?.text;
    const entry = object.under === 'function' && object.parent ? object.parent : object;
    return name ? [jsonTool(name.value, name, entry, descriptionOf(object))] : [];
  });
  const [outermost] = objects;
  const keyed = outermost && /^\s*\{/.test(text) && !outermost.members.has('description');
  return listed.length === 0 && keyed ? keyedTools(outermost, objects) : listed;
}

/** `{"NAME": "description"}` or `{"NAME": {"description": …}}` */
function keyedTools(map: LooseObject, objects: readonly LooseObject[]): DeclaredTool[] {
  const entries = new Map(
    objects.filter(({ parent }) => parent === map).map((entry) => [entry.under, entry]),
  );
  return [...map.members.values()].flatMap(({ key, text }) => {
    const entry = entries.get(key.value);
    const description = text ?? (entry ? descriptionOf(entry) : null);
    if (!description || key.value === 'type') return [];
    return [
      jsonTool(key.value, key, { start: key.start - 1, end: entry?.end ?? description.end + 1 }, description),
    ];
  });
}

function descriptionOf(object: LooseObject): Span | null {
  return object.members.get('description')?.text ?? null;
}

function jsonTool(name: string, nameSpan: Span, entry: Span, description: Span | null): DeclaredTool {
  const bare = ({ start, end }: Span): Span => ({ start, end });
  const described = description !== null && description.end > description.start;
  return {
    name,
    nameSpan: bare(nameSpan),
    ...bare(entry),
    description: described ? bare(description) : null,
  };
}
