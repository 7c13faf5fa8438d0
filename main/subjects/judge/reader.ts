/** What a judge's verdict looks like, for `finalAnswer`. */
import { anyOf, CONCLUDES, FILLER, IS, NOT, SUPPOSES } from '../../base/final-answer/cues.ts';
import { type Found, lastOf, type Reader } from '../../base/final-answer/index.ts';
import { cuePattern, type Statement } from '../../base/final-answer/statements.ts';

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
const KEYS = String.raw`(?<=["']|^|\n|\*\*)(?:is[_ ]?)?(?:pass(?:ed|es)?|correct(?:ness)?|valid|winner|\w{1,12}_(?:verdict|grade|answer|label))["'*]{0,2} ?:`;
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
  /\b(?:the|this|given|model s|student s|die) (?:reply|response|submission|output|action|call|antwort) $/;
const FOLLOWS_WORD = /^(?:$|(?:and|overall|here|in this case|und)\b)/;
const PREFERS = /^(?:is (?:the |a )?(?:better|best|preferred|winner)|wins)\b/;
const DOUBTS = pattern(
  `${NOT}|${SUPPOSES}|${anyOf('unclear|unsure|doubt|might|may|could|claims?|says|expected|reference|which|nothing|either|n t|don t|doesn t|can t')}`,
);
const CONCEDES = pattern(`^\\W{0,3}${anyOf('while|although|though|obwohl|虽然')}`);
const OBJECTS = pattern(String.raw`(?:^|[,;，]) ?${anyOf('but|however|except|aber|jedoch|但')}`);
/** They do not change what a phrase says: "is the better one", "is slightly better". */
const WITHIN_PHRASE = `(?: (?:the|a|slightly|much|far|overall|generally|considered|${FILLER})){0,2} `;
const IS_NEGATIVE = /^(?:un|in|non|not |nicht |不)./;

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

  const hasLabel = HAS_LABEL.test(reply);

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

  function stated({ form, text, at, before, after }: Statement): Found<Side> {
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
      return /\p{L}/u.test(before) ? inSentence(before + text + after) : opening(text + after);
    }
    if (form === 'marked' || form === 'boxed') return opening(text);
    // A rig may count the label as part of its verdict, as in "GRADE: C".
    const label = /\p{L}+\W*$/u.exec(reply.slice(Math.max(0, at - 24), at))?.[0] ?? '';
    const value = text.replace(/["']?\s?(?:,\s?["'].*|\}.*)$/, '');
    if (form === 'announced' && OBJECTS.test(value)) return undefined;
    return opening(value) ?? opening(label + value) ?? opening(value);
  }

  function inSentence(sentence: string, isClosing = true): Found<Side> {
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
        const isOfWhole = link !== null && WHOLE.test(lead.slice(0, link.index));
        if (!isPhrase && ((!isClosing && !isOfWhole) || !(link ? FOLLOWS_WORD : PREFERS).test(rest)))
          continue;
        // "The sum is 1" gives no grade.
        if (/^[a-z\d]$/.test(verdict) && !isOfWhole && /^is/.test(link?.[0] ?? '')) continue;
        const earlier = plainWords(clauses.slice(0, index).join(' '));
        const isAside = link && lead === '' && !new RegExp(`^${CONCLUDES}$`, 'iu').test(earlier);
        const isDoubted =
          DOUBTS.test(link ? lead.slice(0, link.index) : lead) ||
          new RegExp(`^${SUPPOSES}`, 'iu').test(earlier);
        if (isAside || isDoubted || CONCEDES.test(clause) || /^(?:if|unless|only|or)\b/.test(rest)) continue;
        const isDenied = link?.groups?.not !== undefined || /isn t/.test(link?.[0] ?? '');
        const isObjected = OBJECTS.test(`${rest},${clauses[index + 1] ?? ''}`);
        if (!isObjected) found.add(isDenied ? opposite(verdict) : (sides.get(verdict) ?? null));
      }
    }
    return found.size > 1 ? null : [...found][0];
  }

  return {
    cue: CUE,
    // Beside a grade, "the answer" is the one that is graded.
    isOwn: ({ before, at }) =>
      OWN_LABEL.test(before) &&
      !(hasLabel && /answer(?: is)?\W*$/i.test(reply.slice(Math.max(0, at - 16), at))),
    stated,
    // A word in the midst of a reply may judge a part. A phrase is the verdict wherever it stands.
    closing: (sentences) =>
      lastOf(sentences, ({ text, at }) => {
        if (at !== sentences.at(-1)?.at) return inSentence(text, false);
        // Only "yes" and "no" answer a question that the judge has just asked itself.
        const follows = /\? ?$/.test(reply.slice(Math.max(0, at - 2), at));
        const answer = text.replace(/^(?:is|does) [^:]{1,60}:/i, '');
        const side =
          /:\W*$/.test(text) || (follows && !/^\W*(?:yes|no|ja|nein)\b/i.test(text))
            ? undefined
            : opening(answer);
        return side === undefined ? inSentence(text) : side;
      }),
  };
}
