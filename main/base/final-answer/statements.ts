/** The places where a reply states an answer outright. Each is of bounded length, which keeps reading linear. */
import { AND, ANSWER, anyOf, FILLER, FINAL, IS, OR, QUALIFIER, SUPPOSES, WRONG } from './cues.ts';

export interface Statement {
  /**
   * `announced` follows "the answer is", `labelled` follows "Answer:", `marked` follows `####` or stands in tags or
   * double brackets, and `line` is the reply's opening, a short line, or one that a colon leads to.
   */
  form: 'boxed' | 'announced' | 'labelled' | 'marked' | 'bold' | 'line';
  text: string;
  /** Where `text` begins in the reply. */
  at: number;
  /** Its sentence up to the cue, and from its end on. */
  before: string;
  after: string;
  /** Called final by its cue. */
  isFinal?: boolean;
  /** As in "If …, the answer would be". */
  isSupposed?: boolean;
}

const REACH = 400;
const LONGEST_BOX = 2000;
const SHORT_LINE = 80;

const SENTENCE_END =
  /(?<=[.!?][*"”')]{0,3})(?<!\b(?:Mrs?|Ms|Dr|St|vs|approx|ca|Rs|i\.e|e\.g|z\. ?B)\.) |(?<=[。！？])|\n/;

export interface Sentence {
  text: string;
  at: number;
}

export function sentencesOf(reply: string): Sentence[] {
  let from = 0;
  return reply.split(SENTENCE_END).flatMap((text) => {
    const at = reply.indexOf(text, from);
    from = at + text.length;
    return /[\p{L}\p{N}]/u.test(text) ? { text, at } : [];
  });
}

function restOfSentence(reply: string, from: number): string {
  return reply.slice(from, from + REACH).split(SENTENCE_END, 1)[0] ?? '';
}

function statement(
  reply: string,
  form: Statement['form'],
  text: string,
  span: Span,
  at = span[0],
): Statement {
  const before = reply.slice(Math.max(0, span[0] - SHORT_LINE), span[0]).split(SENTENCE_END);
  return { form, text, at, before: before.at(-1) ?? '', after: restOfSentence(reply, span[1]) };
}

type Span = [start: number, end: number];

/** The pattern of "the answer is" and "Answer:", also for these further nouns and for these verbs of choosing. */
export function cuePattern(nouns = ANSWER, verbs?: string): RegExp {
  const noun = `(?<noun>${anyOf(ANSWER, nouns)})(?: ${QUALIFIER})?`;
  const topic = String.raw`(?: (?:to|for|of|auf) (?:the|this|your|die|diese) (?:\p{L}{1,12} )?(?:question|problem|frage))?`;
  const colon = String.raw`[*_"']{0,3} ?[:：=]`;
  const link = String.raw`${topic}(?:,? ?(?<is>${IS})(?:,? ${FILLER},?){0,2}(?:${colon})?|${colon}|[*_]{0,2}(?=\n))`;
  return new RegExp(
    `(?:${noun}${link}${verbs ? `|${verbs}[:：]?` : ''})(?:[*_]{1,3}(?=\\s))?\\s{0,4}`,
    'giu',
  );
}

const IS_FINAL = new RegExp(FINAL, 'iu');
/** "If the answer is 5" and "a wrong answer is 5" give none. */
const UNMEANT = new RegExp(`${SUPPOSES}[^,，:;]{0,40}$|(?:${WRONG}|\\b(?:an)?other) ?$`, 'iu');

function announced(reply: string, cue: RegExp): Statement[] {
  return [...reply.matchAll(cue)].flatMap(({ 0: words, index, groups }) => {
    const at = index + words.length;
    const text = restOfSentence(reply, at);
    const isLabel = groups?.noun !== undefined && groups.is === undefined;
    const found = statement(reply, isLabel ? 'labelled' : 'announced', text, [index, at + text.length], at);
    // Without a colon it is a cue only as a heading.
    const isProse = isLabel && !/[:：=]/.test(words) && !/^[#* ]*(?:\p{L}+ )?$/u.test(found.before);
    if (isProse || UNMEANT.test(found.before)) return [];
    const isSupposed = /^\W{0,3}if /i.test(found.before) && /would be/i.test(words);
    return { ...found, isSupposed, isFinal: IS_FINAL.test(found.before.slice(-16) + words) };
  });
}

/** "#### 2. Add them" is a heading. */
const MARKED =
  /####(?! ?\d{1,2}[.)] \S) ?(?=[^#\n])|\[\[([^[\]\n]{1,80})\]\]|<((?:final[_ ])?answer|verdict|grade)>([^<]{1,400})<\/\2>|<\|begin_of_box\|>([^<]{1,400})<\|end_of_box\|>/gi;

function marked(reply: string): Enclosed[] {
  return [...reply.matchAll(MARKED)].map(({ 0: mark, 1: bracketed, 3: tagged, 4: boxed, index }) => {
    const enclosed = bracketed ?? tagged ?? boxed;
    const text = enclosed ?? restOfSentence(reply, index + mark.length);
    return { text: text.trim(), span: [index, index + mark.length + (enclosed ? 0 : text.length)] };
  });
}

interface Enclosed {
  text: string;
  span: Span;
}

function boxes(reply: string): Enclosed[] {
  const found: Enclosed[] = [];
  const open: { start: number; inner: number | null }[] = [];
  for (const { 0: token, 1: bare, index } of reply.matchAll(
    /\\(?:boxed|fbox)(?: ?\{| ([^\s${}]{1,40}))|\\[{}]|[{}]/g,
  )) {
    const end = index + token.length;
    if (bare !== undefined) found.push({ text: bare, span: [index, end] });
    else if (token === '}') {
      const { start = 0, inner = null } = open.pop() ?? {};
      // Of boxes within boxes the innermost counts. One that is too long holds nothing to read.
      if (inner !== null && (found.at(-1)?.span[0] ?? -1) < start)
        found.push({
          text: index - inner > LONGEST_BOX ? '' : reply.slice(inner, index),
          span: [start, end],
        });
    } else if (token.endsWith('{') && token !== '\\{')
      open.push({ start: index, inner: token === '{' ? null : end });
  }
  return found;
}

const BOLD = /(?<![\d*])\*\*(?! )((?:[^*\n]|\*(?!\*)){1,200})\*\*|\\(?:textbf|mathbf)\{([^{}]{1,80})\}/g;
const HEADING = /[:：]$|^(?:step|schritt|part|case|method|day|步骤) ?\d|^\d{1,2}[.)](?: \p{L}|$)/iu;

function bold(reply: string): Enclosed[] {
  return [...reply.matchAll(BOLD)].flatMap(({ 0: whole, 1: starred, 2: typeset, index }): Enclosed[] => {
    const [text, end] = [(starred ?? typeset ?? '').trim(), index + whole.length];
    const opensLine = /(?:^|\n)[-*#\d. ]*$/.test(reply.slice(Math.max(0, index - 8), index));
    return opensLine && (HEADING.test(text) || reply[end] === ':') ? [] : [{ text, span: [index, end] }];
  });
}

const JOINS = new RegExp(
  String.raw`^(?:[\s$*]|\\[()[\],;]|\\q?quad|\\text\{)*(?:,? ?(${OR})|,? ?${AND}|[,/、])(?:[\s$*}]|\\[()[\],;]|\\q?quad)*(?:[a-z](?:_\{?\d\}?)? ?= ?)?$`,
  'iu',
);

/** "**B** or **C**" is one statement, and so is "x = **1** or x = **2**". */
function joined(reply: string, form: Statement['form'], parts: Enclosed[]): Statement[] {
  const groups: Enclosed[] = [];
  for (const { text, span } of parts) {
    const last = groups.at(-1);
    const link = last && span[0] - last.span[1] < 40 && JOINS.exec(reply.slice(last.span[1], span[0]));
    if (!last || !link) groups.push({ text, span });
    else if (last.text !== text)
      groups[groups.length - 1] = {
        text: `${last.text}${link[1] ? ' or ' : ', '}${text}`.slice(0, LONGEST_BOX),
        span: [last.span[0], span[1]],
      };
  }
  return groups.map(({ text, span }) => statement(reply, form, text, span));
}

function lines(reply: string): Statement[] {
  return [...reply.matchAll(/^.+/gm)].flatMap(({ 0: line, index }) => {
    const before = /[^\n]*[:：](?=\n+$)/.exec(reply.slice(Math.max(0, index - 16), index))?.[0] ?? '';
    if (index > 0 && line.length > SHORT_LINE && !before) return [];
    // The first line of a sum in columns.
    if (/^\n[-+×] ?[\d.,]+\n/.test(reply.slice(index + line.length, index + line.length + 24))) return [];
    const text = index === 0 ? restOfSentence(reply, 0) : line.slice(0, REACH);
    return { form: 'line', text, at: index, before, after: '' };
  });
}

/** In the order of the reply. */
export function statementsIn(reply: string, cue: RegExp): Statement[] {
  return [
    ...lines(reply),
    ...joined(reply, 'bold', bold(reply)),
    ...announced(reply, cue),
    ...joined(reply, 'marked', marked(reply)),
    ...joined(reply, 'boxed', boxes(reply)),
  ].sort((a, b) => a.at - b.at);
}

/** What follows each occurrence of a rig's own marker. */
export function statementsAfter(reply: string, marker: string): Statement[] {
  const pattern = new RegExp(
    `${RegExp.escape(marker.trim().replace(/[^\S\n]+/g, ' ') || marker)}[\\s:*]{0,6}`,
    'giu',
  );
  return [...reply.matchAll(pattern)].map(({ 0: mark, index }) => {
    const text = restOfSentence(reply, index + mark.length);
    return statement(reply, 'marked', text, [index, index + mark.length + text.length]);
  });
}
