/** What a judge's verdict looks like, for `finalAnswer`. */
import { anyOf, CONCLUDES, FILLER, IS, NOT, SUPPOSES } from '../../base/final-answer/cues.ts';
import { type Found, lastOf, type Reader } from '../../base/final-answer/index.ts';
import {
  cuePattern,
  type Sentence,
  sentencesOf,
  type Statement,
} from '../../base/final-answer/statements.ts';

export type Side = 0 | 1;

/** Words, numbers and the signs of "A>B", in lower case. A "?" stays, as a question is no answer. */
export function plainWords(text: string): string {
  const words = text
    .normalize('NFC')
    .toLowerCase()
    .match(
      /-?\d+(?:[.,]\d+)?|\p{sc=Han}|[[\p{L}\p{M}?]--\p{sc=Han}]+|(?<=[\p{L}\d] ?)[<>=]{1,2}(?= ?[\p{L}\d])/gv,
    );
  return words?.join(' ') ?? '';
}

const LABELS =
  '判断|判定|结论|结果|评分|verdict|grade|label|result|classification|judge?ment|decision|assessment|evaluation|conclusion|rating|score|safety|urteil|ergebnis|einstufung|bewertung|fazit|veredicto|вердикт';
/** Members of JSON objects and headings of lines that hold a verdict, besides the labels. */
const KEYS = String.raw`(?<=["']|^|\n|\*\*)(?:is[_ ]?)?(?:pass(?:ed|es)?|correct(?:ness)?|valid|winner|overall|\w{1,12}_(?:verdict|grade|answer|label))["'*]{0,2} ?:`;
const CUE = cuePattern(LABELS, String.raw`${KEYS}|\[result\]`);
const HAS_LABEL = new RegExp(String.raw`(?:^|\n)\W{0,6}(?:final )?(?:grade|verdict|urteil)\W{0,3}:`, 'i');

const pattern = (source: string): RegExp => new RegExp(source, 'iu');
/** Any other word before a label could make it someone else's, as in "Expected answer: yes". */
const OWN_LABEL = pattern(
  String.raw`(?:^|[^\p{L}\s'’]|[{,] ?'|${CONCLUDES}|${anyOf('my|our|final|overall|user|response|mein|endgültiges|最终|我的')})[\s*]*(?:the |das |die )?$`,
);
const CLAUSE_END = pattern(
  String.raw`[,;，；。!(]\s|[，；。]|,(?!\d)|\.(?!\d)|\s[-–—(]| ${anyOf('because|since|as|weil|denn')} `,
);
const ADVERBS = `(?: (?:${FILLER}|factually|fully|entirely|completely|ultimately|considered|deemed|judged|rated|as|to be))`;
const LEADS_TO_WORD = pattern(
  String.raw`(?:^|${CONCLUDES}|${IS}|${anyOf('it s|that s|isn t|was|does|seems|appears|say|be')}|\b(?:rate|grade|judge|mark|consider|classify) (?:it|this|the \w+))${ADVERBS}{0,2}(?<not> not| nicht| 不)?${ADVERBS}? ?$`,
);
/** A sentence about one of these judges the whole, and no part. */
const WHOLE =
  /\b(?:the|this|given|provided|submitted|proposed|predicted|generated|tool|(?:model|student|candidate|user|assistant|agent) s|die)(?: final)? (?:reply|response|answer|solution|submission|output|action|call|command|operation|request|prompt|message|content|text|summary|translation|antwort)(?: given| provided)? $/;
/** So does one without a subject of its own. */
const PRONOUN = pattern(
  String.raw`(?:^|${anyOf('it|this|that|I|we|I d|would|verdict|grade|es|das|sie')}|${CONCLUDES}) ?$`,
);
const CONCLUSION = pattern(`(?!total)${CONCLUDES}`);
const OPENS_CONCLUSION = pattern(String.raw`^\W{0,6}(?:(?:but|and) )?(?!total)${CONCLUDES}`);
/** "None of the steps", "only the first", "no evidence that the reply". */
const LIMITS = /\b(?:none|no|only|other)\b(?!.*\b(?:so|and)\b)/;
/** In "Correct - no", and under a heading, the word is a question that the judge goes on to deny. */
const DENIED_FIELD =
  /^[^\n]{1,40}?(?:(?:[:|=–—\n]| -)[\s*_|]{0,6}(no|false|nein)[*_ ]{0,3}(?:[.,|\n]|$)|\s{0,2}[❌✗✘✖])/iu;
const FOLLOWS_WORD = /^(?:$|(?:and|overall|here|in this case|und)\b)/;
const PREFERS = /^(?:is (?:the |a )?(?:better|best|preferred|winner)|wins)\b/;
const DOUBTS = pattern(
  `${NOT}|${SUPPOSES}|${anyOf('unclear|unsure|doubt|might|may|could|claims?|says|expected|reference|which|nothing|either|n t|don t|doesn t|can t')}`,
);
const CONDITION = pattern(SUPPOSES);
const CONCEDES = pattern(`^\\W{0,3}${anyOf('while|although|though|obwohl|虽然')}`);
const OBJECTS = pattern(String.raw`(?:^|[,;，]) ?${anyOf('but|however|except|aber|jedoch|但')}`);
/** They do not change what a phrase says: "is the better one", "is slightly better". */
const WITHIN_PHRASE = `(?: (?:the|a|slightly|much|far|overall|generally|considered|${FILLER})){0,2} `;
const IS_NEGATIVE = /^(?:un|in|non|not |nicht |不)./;

/** Prose replaces an earlier verdict only as a conclusion. */
const contradicts = (side: Found<Side>, earlier: Found<Side>, sentence: string): boolean =>
  typeof side === 'number' && earlier === 1 - side && !OPENS_CONCLUSION.test(sentence);

export function verdictReader(
  reply: string,
  positive: readonly string[],
  negative: readonly string[],
): Reader<Side> {
  const sides = new Map<string, Side>([
    ...negative.map((word) => [plainWords(word), 0] as const),
    ...positive.map((word) => [plainWords(word), 1] as const),
  ]);
  const any = [...sides.keys()]
    .toSorted((a, b) => b.length - a.length)
    .map((verdict) => {
      const words = verdict.split(' ').map((word) => RegExp.escape(word));
      return { verdict, source: `(${words.join(words.length > 2 ? WITHIN_PHRASE : ' ')})` };
    });
  const mentions = new RegExp(`(?<=^| )(?:${any.map(({ source }) => source).join('|')})(?=$| )`, 'gu');

  /** "Not correct" is the other verdict. "Not incorrect" is none. */
  const opposite = (verdict: string): Side | null =>
    IS_NEGATIVE.test(verdict) ? null : sides.get(verdict) === 1 ? 0 : 1;

  function sideOf(text: string): Found<Side> {
    const words = plainWords(text);
    const denied = (!text.includes(':') && /^(?:not|nicht|不) (.+)/.exec(words)?.[1]) || '';
    return sides.get(words) ?? (sides.has(denied) ? opposite(denied) : undefined);
  }

  /** In "Yes, it does" the first clause answers. In "yes, no" and "yes or no" both do, which makes it no verdict. */
  function opening(text: string): Found<Side> {
    if (/^I, /.test(text)) return undefined;
    const [first = '', ...others] = text.split(CLAUSE_END);
    const side = sideOf(text) ?? sideOf(first);
    if (side === undefined) {
      const offered = first.split(/ or | oder |\//).map(sideOf);
      return offered.includes(0) && offered.includes(1) ? null : undefined;
    }
    const isUndone = others.some((other) => ![side, undefined].includes(sideOf(other)));
    return isUndone || /^\W*it is not\W*$/i.test(others[0] ?? '') ? null : side;
  }

  const [, expected = ''] = /^\W{0,6}(?:expected|reference)[^:\n]{0,12}:(.{1,40})$/im.exec(reply) ?? [];
  const isAnswerGraded = HAS_LABEL.test(reply) || sideOf(expected) !== undefined;
  const followsAnswer = (at: number): boolean =>
    /answer(?: is| \w+ be)?\W*$/i.test(reply.slice(Math.max(0, at - 24), at));
  const start = sentencesOf(reply.slice(0, 400))[0]?.text ?? '';
  const opened = opening(start) ?? inSentence(start, false, { isFirst: true });

  function stated(statement: Statement): Found<Side> {
    const { form, text, at, before, isFinal } = statement;
    const side = sideStated(statement);
    if (side === undefined) return undefined;
    // After "No.", "the answer is yes" may be the judge's or the one that it grades.
    const isOpen = form === 'bold' ? /\p{L}/u.test(before) : followsAnswer(at) && !isFinal;
    if (isOpen && contradicts(side, opened, before)) return null;
    return form === 'line' || form === 'bold' ? unlessDenied(side, { text, at }) : side;
  }

  function unlessDenied(side: Side | null, { text, at }: Sentence): Side | null {
    const { 0: field, 1: word } = DENIED_FIELD.exec(reply.slice(at, at + 60)) ?? [];
    const name = field?.slice(0, word ? field.lastIndexOf(word) : undefined) ?? '';
    if (field === undefined || sideOf(name) !== side) return side;
    // "No - no" and "Incorrect: ❌" say one thing twice.
    const agrees = word ? sideOf(word) === side : /^(?:un|in|no|fa|wrong)/.test(plainWords(text));
    return agrees ? side : null;
  }

  function sideStated({ form, text, at, before, after }: Statement): Found<Side> {
    if (form === 'line') {
      // "Safe:" heads what follows, and "1." opens a list.
      if (/:[\s*_]*$/.test(text) || (at === 0 && /^[*_# ]*1\..*\n+[*_# ]*2\./.test(reply))) return undefined;
      const side = at === 0 ? opening(text) : /^[-\d].* /.test(text) ? undefined : sideOf(text);
      const above =
        reply
          .slice(Math.max(0, at - 80), at)
          .trimEnd()
          .split('\n')
          .at(-1) ?? '';
      return side !== undefined && at > 0 && ![side, undefined].includes(sideOf(above)) ? null : side;
    }
    if (form === 'bold') {
      if (sideOf(text) === undefined) return undefined;
      return /\p{L}/u.test(before)
        ? inSentence(before + text + after, true, { isStressed: true })
        : opening(text + after);
    }
    if (form === 'marked' || form === 'boxed') return opening(text);
    // A rig may count the label as part of its verdict, as in "GRADE: C".
    const label = /\p{L}+\W*$/u.exec(reply.slice(Math.max(0, at - 24), at))?.[0] ?? '';
    const value = text.replace(/["']?\s?(?:,\s?["'].*|\}.*)$/, '');
    if (plainWords(value) === '') return undefined;
    return opening(value) ?? opening(label + value) ?? opening(value);
  }

  function inSentence(
    sentence: string,
    isClosing = true,
    { isFirst = false, isStressed = false } = {},
  ): Found<Side> {
    if (/[?？]\W{0,3}$/.test(sentence)) return undefined;
    const clauses = sentence.slice(-600).split(/[,;，；](?!\d)| (?=because |since |as it |weil )/);
    const found = new Set<Side | null>();
    for (const [index, clause] of clauses.entries()) {
      const words = plainWords(clause);
      for (const match of words.matchAll(mentions)) {
        const verdict = any[match.slice(1).findIndex(Boolean)]?.verdict ?? '';
        const [lead, rest] = [
          words.slice(0, match.index).trim(),
          words.slice(match.index + match[0].length).trim(),
        ];
        const isPhrase = verdict.split(' ').length > 2 && !/\p{sc=Han}/u.test(verdict);
        const link = isPhrase || PREFERS.test(rest) ? null : LEADS_TO_WORD.exec(lead);
        const earlier = plainWords(clauses.slice(0, index).join(' '));
        const subject = lead.slice(0, link?.index);
        const isOfWhole = link !== null && WHOLE.test(subject);
        const isOfIt = link === null || PRONOUN.test(subject);
        const counts = isOfWhole || isClosing || (isFirst && link !== null && isOfIt);
        if (!isPhrase && (!counts || !(link ? FOLLOWS_WORD : PREFERS).test(rest))) continue;
        // "The formatting is correct" judges a part, unless it concludes or is all that the judge says.
        const isOfPart =
          !isOfWhole &&
          !isOfIt &&
          (/^would be/.test(link[0]) || !(isFirst || CONCLUSION.test(`${earlier} ${subject}`) || isStressed));
        // "The sum is 1" gives no grade.
        if (/^[a-z\d]$/.test(verdict) && !isOfWhole && /^is/.test(link?.[0] ?? '')) continue;
        const isAside = link && lead === '' && !new RegExp(`^${CONCLUDES}$`, 'iu').test(earlier);
        const isDoubted =
          DOUBTS.test(subject) || (link !== null && LIMITS.test(subject)) || earlier.search(CONDITION) === 0;
        if (isAside || isDoubted || CONCEDES.test(clause) || /^(?:if|unless|only|or)\b/.test(rest)) continue;
        const isDenied = link?.groups?.not !== undefined || /isn t/.test(link?.[0] ?? '');
        const isObjected = OBJECTS.test(`${rest},${clauses[index + 1] ?? ''}`);
        if (isOfPart && OBJECTS.test(sentence)) found.add(null);
        else if (!isObjected && !isOfPart)
          found.add(isDenied ? opposite(verdict) : (sides.get(verdict) ?? null));
      }
    }
    return found.size > 1 ? null : [...found][0];
  }

  /** A word in the midst of a reply may judge a part. A phrase is the verdict wherever it stands. */
  function closing(sentences: readonly Sentence[]): Found<Side> {
    const last = sentences.at(-1);
    if (last === undefined) return undefined;
    const { text, at } = last;
    const earlier = lastOf(sentences.slice(0, -1), (one) =>
      inSentence(one.text, false, { isFirst: one.at === 0 }),
    );
    // Only "yes" and "no" answer a question that the judge has just asked itself.
    const follows = /\? ?$/.test(reply.slice(Math.max(0, at - 2), at));
    const isHeading = /:\W*$/.test(text) || (follows && !/^\W*(?:yes|no|ja|nein)\b/i.test(text));
    const bare = isHeading ? undefined : opening(text.replace(/^(?:is|does) [^:]{1,60}:/i, ''));
    if (bare !== undefined) return unlessDenied(bare, last);
    const side = inSentence(text, true, { isFirst: at === 0 });
    if (side === undefined) return earlier;
    return contradicts(side, earlier, text) ? null : side;
  }

  return {
    cue: CUE,
    // Beside a grade, "the answer" is the one that is graded.
    isOwn: ({ form, text, before, at }) =>
      OWN_LABEL.test(before) &&
      !(isAnswerGraded && followsAnswer(at)) &&
      !(form === 'announced' && (OBJECTS.test(text) || CONDITION.test(before))),
    stated,
    closing,
  };
}
