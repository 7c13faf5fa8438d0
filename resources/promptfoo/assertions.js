// Decides promptfoo's assertions with promptfoo's meaning. Each row lists its own; LAYOUT, below, says in which column.
/* global InternalError, LAYOUT, MODULES */

/** What the sandbox cannot give. It is a fault of the rig, and never a wrong answer. */
class Unavailable extends Error {}

let secondsTaken;

globalThis.console = new Proxy({}, { get: () => () => {} });

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isSame(a, b) {
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return a === b;
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || keys.length !== Object.keys(b).length) return false;
  return keys.every((key) => Object.hasOwn(b, key) && isSame(a[key], b[key]));
}

const loaded = new Map([
  ['ajv/dist/runtime/equal', { default: isSame }],
  ['ajv/dist/runtime/ucs2length', { default: (text) => [...text].length }],
]);

function load(name) {
  if (!loaded.has(name)) {
    const module = { exports: {} };
    try {
      new Function('module', 'exports', 'require', MODULES[name])(module, module.exports, load);
    } catch (error) {
      throw new Unavailable(`${name} cannot be loaded: ${error?.message}`);
    }
    loaded.set(name, module.exports);
  }
  return loaded.get(name);
}

function functionOf({ code, module, name }) {
  if (module === undefined) return new Function('output', 'context', code);
  const exports = load(module);
  const found = (name ? [exports[name], exports.default?.[name]] : []).concat(exports, exports.default);
  const chosen = found.find((one) => typeof one === 'function');
  if (!chosen) throw new Unavailable(`${module} exports no such function.`);
  return chosen;
}

/** The outermost JSON objects within a text. */
function objectsIn(text) {
  const objects = [];
  for (let start = text.indexOf('{'); start >= 0; start = text.indexOf('{', start + 1)) {
    if (!/^\{\s*["}]/.test(text.slice(start, start + 200))) continue;
    const marks = /"(?:[^"\\]|\\.)*"|[{}]/g;
    marks.lastIndex = start;
    let depth = 0;
    let mark;
    while ((mark = marks.exec(text)) && (depth += { '{': 1, '}': -1 }[mark[0]] ?? 0) > 0);
    const object = mark ? parsed(text.slice(start, mark.index + 1)) : undefined;
    if (object === undefined) continue;
    objects.push(object);
    start = mark.index;
  }
  return objects;
}

/** Only the band of the table that can stay within `most`, so that long texts cost few steps. */
function isWithinEdits(a, b, most) {
  if (Math.abs(a.length - b.length) > most) return false;
  let above = new Map(Array.from({ length: Math.min(most, b.length) + 1 }, (_, j) => [j, j]));
  for (let i = 1; i <= a.length; i++) {
    const row = new Map();
    const cost = (of, j) => of.get(j) ?? Infinity;
    for (let j = Math.max(0, i - most); j <= Math.min(b.length, i + most); j++)
      row.set(j, Math.min(cost(above, j) + 1, cost(row, j - 1) + 1, cost(above, j - 1) + Number(a[i - 1] !== b[j - 1])));
    above = row;
  }
  return above.get(b.length) <= most;
}

const has = (text, phrase) => text.includes(String(phrase));
const hasInAnyCase = (text, phrase) => has(text.toLowerCase(), String(phrase).toLowerCase());

/** `not-` turns these round. */
const HOLDS = {
  contains: has,
  icontains: hasInAnyCase,
  'contains-any': (text, phrases) => phrases.some((phrase) => has(text, phrase)),
  'contains-all': (text, phrases) => phrases.every((phrase) => has(text, phrase)),
  'icontains-any': (text, phrases) => phrases.some((phrase) => hasInAnyCase(text, phrase)),
  'icontains-all': (text, phrases) => phrases.every((phrase) => hasInAnyCase(text, phrase)),
  'starts-with': (text, start) => text.startsWith(String(start)),
  'word-count'(text, value) {
    const { min = 0, max = Infinity } = typeof value === 'object' ? value : { min: value, max: value };
    const words = text.match(/\S+/g)?.length ?? 0;
    return words >= Number(min) && words <= Number(max);
  },
};

/** These have rules of their own for `not-`. */
const PASSES = {
  equals(text, { value }, not) {
    if (typeof value !== 'object') return (text === String(value)) !== not;
    return parsed(text) !== undefined && isSame(parsed(text), value) !== not;
  },
  regex(text, { value }, not) {
    try {
      return new RegExp(value).test(text) !== not;
    } catch (error) {
      if (error instanceof SyntaxError) return false;
      throw error;
    }
  },
  latency(_text, { threshold }) {
    if (secondsTaken === null) throw new Unavailable('The time of this reply is not known.');
    return secondsTaken * 1000 <= threshold;
  },
  levenshtein: (text, { value, threshold = 5 }) => isWithinEdits(text, value, Math.floor(threshold)),
  'is-json': (text, { module }, not) => (parsed(text) !== undefined) !== not && (!module || load(module)(parsed(text))),
  'contains-json'(text, { module }, not) {
    const objects = objectsIn(text);
    return module && objects.length > 0 ? objects.some((one) => load(module)(one)) : objects.length > 0 !== not;
  },
};

const resultOf = (pass) => ({ pass, score: Number(pass) });

function orElse(fallback, run) {
  try {
    return run();
  } catch (error) {
    if (error === null || error instanceof Unavailable || error instanceof InternalError) throw error;
    return fallback(error);
  }
}

/** A truth value, a score, or `{pass, score, reason}`. Anything else fails, and `not-` turns only a truth value round. */
function ofJavascript(output, assertion, context, not) {
  const own = lacking({ ...context, config: assertion.config }, 'provider', 'providerResponse', 'logProbs', 'trace');
  const run = () => functionOf(assertion)(output, own);
  // What a file throws ends the whole test.
  const result = assertion.module ? run() : orElse(() => null, run);
  if (typeof result === 'boolean') return resultOf(result !== not);
  if (typeof result === 'number')
    return { pass: 'threshold' in assertion ? result >= assertion.threshold : result > 0, score: result };
  const isWhole = typeof result?.pass === 'boolean' && typeof result.score === 'number' && typeof result.reason === 'string';
  return isWhole ? result : resultOf(false);
}

/** Reading one of these from `object` is a fault, where `undefined` would fail the answer unseen. */
function lacking(object, ...names) {
  for (const name of names)
    Object.defineProperty(object, name, {
      get() {
        throw new Unavailable(`This context has no "${name}".`);
      },
    });
  return object;
}

function transformed(output, transform, vars, prompt) {
  if (!transform) return output;
  const result = functionOf(transform)(output, lacking({ vars, prompt }, 'metadata'));
  if (result === null || result === undefined) throw new Error('The transform gave nothing.');
  return result;
}

function ofAssertion(given, assertion, context) {
  if (assertion.type === 'assert-set') return ofAll(given, assertion.assert, assertion.threshold, context);
  const output = transformed(given, assertion.transform, context.vars, { label: context.prompt });
  const text = typeof output === 'string' ? output : JSON.stringify(output);
  const [not, type] = [assertion.type.startsWith('not-'), assertion.type.replace(/^not-/, '')];
  const { pass, score } =
    type === 'javascript'
      ? ofJavascript(output, assertion, context, not)
      : resultOf(type in HOLDS ? HOLDS[type](text, assertion.value) !== not : PASSES[type](text, assertion, not));
  return { pass: pass || assertion.weight === 0, score };
}

/** With a threshold the weighted mean of the scores decides; without one, each has to pass. */
function ofAll(output, assertions, threshold, context) {
  const results = assertions.map((one) => ({ ...ofAssertion(output, one, context), weight: one.weight ?? 1 }));
  const weights = results.reduce((all, { weight }) => all + weight, 0);
  const score = weights > 0 ? results.reduce((all, one) => all + one.score * one.weight, 0) / weights : 0;
  return { pass: threshold ? score >= threshold : results.every(({ pass }) => pass), score };
}

export default ({ answer, row, seconds }) => {
  secondsTaken = seconds;
  if (row[LAYOUT.assert].length === 0) return true;
  const named = Object.entries(LAYOUT.vars).filter(([, column]) => Object.hasOwn(row, column));
  const vars = Object.fromEntries(named.map(([name, column]) => [name, row[column]]));
  const { transform, ...test } = row[LAYOUT.test] ?? {};
  const context = { vars, prompt: row[LAYOUT.prompt], test: lacking({ ...test, vars }, 'assert', 'options') };
  const reply = LAYOUT.parsesReplies ? (parsed(answer) ?? answer) : answer;
  return orElse(
    () => false,
    () => ofAll(transformed(reply, transform, vars, lacking({}, 'raw', 'label', 'id', 'config')), row[LAYOUT.assert], test.threshold, context).pass,
  );
};
