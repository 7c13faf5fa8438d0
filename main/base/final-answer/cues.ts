/** The words by which replies announce, conclude and deny, as parts of regular expressions. */

/** Chinese, Japanese and Korean put no space around a word, so theirs need no boundary. */
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Arabic}\p{sc=Devanagari}]`;

/** One of these words, whole. */
export function anyOf(...lists: string[]): string {
  const words = lists.flatMap((list) => list.split('|'));
  const isUnspaced = (word: string): boolean =>
    /^[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}]/u.test(word);
  const [unspaced, spaced] = [words.filter(isUnspaced), words.filter((word) => !isUnspaced(word))];
  return `(?:${[...unspaced, `(?<!${LETTER})(?:${spaced.join('|')})(?!${LETTER})`].join('|')})`;
}

export const ANSWER =
  '答案|回答|答|正解|解答|答え|정답|답변|답|answers?|final result|final value|antwort|endergebnis|respuesta|réponse|resposta|risposta|antwoord|odpowiedź|ответ|відповідь|cevap|jawaban(?:nya)?|đáp án|الإجابة|الجواب|उत्तर';

export const FINAL = anyOf('最终|最終|최종|final|finale|endgültige[sr]?|окончательный');

/** What may stand between the noun and its verb, as in "respuesta correcta es". */
export const QUALIFIER = anyOf(
  'correcta|correcte|correta|corretta|finale?|الصحيحة|النهائية|here|then|therefore|thus',
);

export const IS = anyOf(
  '应该是|应该为|应该选|应为|应是|应选|就是|是|为|為|は|은|는',
  'is|are|would be|should be|must be|will be|has to be|seems to be|appears to be|remains',
  'ist|sind|lautet|wäre|es|sería|est|serait|é|è|(?<=odpowiedź )to|adalah|là|هي|هو|है',
);

/** They change nothing in "the answer is therefore B". */
export const FILLER = anyOf(
  'clearly|therefore|thus|then|indeed|simply|actually|definitely|most likely|likely|probably|still|also|daher|somit|donc',
);

export const CONCLUDES = anyOf(
  '所以|因此|综上|总共|一共|故|したがって|よって|따라서',
  'so|therefore|thus|hence|overall|in total|total|altogether|in all|in conclusion|finally|wait|actually|correction',
  'daher|somit|folglich|insgesamt|por lo tanto|donc|portanto|quindi|итак|следовательно',
);

export const OR = anyOf('或者|或|还是|または|또는|or|oder|ou|o|oppure|или');
export const AND = anyOf('和|与|及|and|und|et|и');

export const SUPPOSES = anyOf('如果|假设|是否|if|whether|unless|suppose|supposing|falls|wenn|ob|если');

export const NOT = `(?:${anyOf('不是|不对|不正确|不选|并非|not|never|neither|nor|cannot|nicht|kein(?:e[mnrs]?)?|pas|не')}|n['’]t\\b)`;

export const WRONG = anyOf(
  '错误|排除|incorrect|wrong|false|tempting|mistaken?|eliminated?|ruled? out|excluded?|falsch(?:e[mnrs]?)?',
);

/** The heading of a question, or of the user's next turn. */
export const QUESTION =
  '问题|問題|题目|질문|question|q|problem|exercise|instruction|user|human|frage|aufgabe|pregunta|pergunta|domanda|вопрос';

export const GIVES_UP =
  /无法(?:确定|计算)|\b(?:can(?:'|’| ?no)t|unable to|impossible to|not possible to) (?:be |\w{1,12}ly )?(?:determine|choose|select|tell|say|answer|solve|calculate)|\b(?:not enough|insufficient) information|\bI do(?:n['’]| no)t know|weiß es nicht|nicht bestimmen/i;
