import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../../main/base/json.ts';
import { findObjects } from '../../../main/protocols/chat/tools/json-objects.ts';
import { readReply } from '../../../main/protocols/chat/tools/parse-reply.ts';

const KEYS = { tool: 'tool', arguments: 'arguments', answer: 'answer' };
const read = (content, via = 'prompt') => readReply({ content, thinking: '', toolCalls: [] }, KEYS, via);

const TOKENS = [
  ...'{{}}[]",: \n\\-.e0u',
  '"a"',
  '"a":',
  '"tool":',
  '1',
  '1e999',
  'null',
  'true',
  '\\"',
  '<think>',
  '</think>',
  '```',
];
const soup = fc.array(fc.constantFrom(...TOKENS), { maxLength: 30 }).map((tokens) => tokens.join(''));
const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }));

function parses(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

test('the scanner accepts exactly what JSON.parse accepts', async () => {
  const damaged = fc
    .tuple(object, fc.nat(), fc.nat(2), fc.constantFrom('', ...TOKENS))
    .map(([value, place, cut, token]) => {
      const text = JSON.stringify(value);
      const index = 1 + (place % (text.length - 1));
      return text.slice(0, index) + token + text.slice(index + cut);
    });
  await fc.assert(
    fc.property(
      fc.oneof(
        damaged,
        soup.map((inner) => `{${inner}}`),
      ),
      (text) => {
        const whole = findObjects(text).some(
          ({ start, end }) => start === 0 && /^[ \n]*$/.test(text.slice(end)),
        );
        expect(whole).toBe(parses(text));
      },
    ),
    { numRuns: 3000 },
  );
});

test('a call is found unchanged amid prose with braces and quotes', async () => {
  const prose = fc
    .array(fc.constantFrom('so ', '{x} ', '"', '{ y ', '} ', "it's ", '\r\n', '{"k": ...} '))
    .map((words) => words.join(''));
  await fc.assert(
    fc.property(prose, object, prose, fc.nat(2), (before, values, after, indent) => {
      const reading = read(before + JSON.stringify({ tool: 't', arguments: values }, null, indent) + after);
      expect(canonicalJson(reading.call)).toBe(canonicalJson({ name: 't', arguments: values }));
    }),
    { numRuns: 500 },
  );
});

test('any text gives a reading that can be stored', async () => {
  await fc.assert(
    fc.property(soup, fc.constantFrom('prompt', 'native'), (text, via) => {
      const reading = read(`{"tool":${text}}`, via);
      expect(JSON.parse(canonicalJson(reading)).flaw === null).toBe(reading.format !== 'unparseable');
    }),
    { numRuns: 2000 },
  );
});

/** A text that counts the characters which are read from it. */
function counting(text) {
  const counter = { reads: 0 };
  const proxy = new Proxy(Object(text), {
    get(_target, key) {
      counter.reads++;
      if (key === Symbol.toPrimitive) return () => text;
      return typeof text[key] === 'function' ? text[key].bind(text) : text[key];
    },
  });
  return { counter, proxy };
}

test.each(['{', '{"a":', '{"a":[', '{"', '{"{":"', '"{"a":', '{"a":"{\\"', '{"a":{},"b":', '{":":'])(
  'the work on %s repeated grows in step with its length',
  (piece) => {
    const { counter, proxy } = counting(piece.repeat(2000));
    findObjects(proxy);
    expect(counter.reads).toBeGreaterThan(2000);
    expect(counter.reads).toBeLessThan(15 * piece.length * 2000);
  },
);

test('nesting beyond the stack is unparseable and no crash', () => {
  const deep = `{"tool":"t","arguments":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  expect(read(deep).flaw).toBe('too-deep');
});
