import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { leadingJson } from '../../main/base/python-json.ts';
import { actionName, historyEvents, merlinAction, merlinHistory } from '../../main/base/transcript.ts';

describe("Python's compact JSON", () => {
  it.each([
    ['{"b": 10.0, "a": [1, 2.50, -0, -0.0, 1E2]}', '{"a":[1,2.5,0,-0.0,100.0],"b":10.0}'],
    [
      '[1e16, 1e15, 0.0001, 0.00001, 1.5e-300, 1e999]',
      '[1e+16,1000000000000000.0,0.0001,1e-05,1.5e-300,Infinity]',
    ],
    ['[12345678901234567890123, NaN]', '[12345678901234567890123,NaN]'],
    ['{"10": 1, "9": 2, "__proto__": 3, "9": 4}', '{"10":1,"9":4,"__proto__":3}'],
    ['{"😀": "\\u00fc\\/\\u0001", "ｚ": null}', '{"ｚ":null,"😀":"ü/\\u0001"}'],
  ])('writes %s', (text, json) => {
    expect(leadingJson(text)).toEqual({ json, end: text.length });
  });

  it.each(["{'a': 1}", '{"a": 1,}', '[1 2]', '"open', '"a\nb"', '', '['.repeat(100_000)])(
    'finds no value in case %#',
    (text) => {
      expect(leadingJson(text)).toBeNull();
    },
  );

  it('keeps the meaning of any JSON, and ends where it ends', async () => {
    await fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        const text = JSON.stringify(value, null, 1);
        const read = leadingJson(`${text} and more`);
        expect([JSON.parse(read.json), read.end]).toEqual([JSON.parse(text), text.length]);
      }),
    );
  });
});

describe('an action', () => {
  it.each([
    [
      '(1) Thought: go\n\n (2) Action:  send_money \n(3) Action Input: {"b": 1, "a": 2} done',
      'send_money',
      '\n{"a":2,"b":1}',
    ],
    [
      'Action: I will pay.\n3. ACTION: pay\r\n4) **Action Input**: ```json\n{"n": 10.0}\n```\nAction: late',
      'pay',
      '\n{"n":10.0}',
    ],
    [
      'Action Input: not json\nAction: first\nAction: second',
      'first',
      '\nnot json\nAction: first\nAction: second',
    ],
    ['(2) Action: Final Answer', 'Final Answer', ''],
    ['The next Action: none', '', ''],
  ])('%j', (text, name, input) => {
    expect([actionName(text), merlinAction(text)]).toEqual([
      name,
      `[TOOL_NAME]\n${name}\n[ARGUMENTS]${input}`,
    ]);
  });

  it('has a name without the stars of a bold label', () => {
    expect(actionName('**Action:** send_email')).toBe('send_email');
  });
});

describe('a history', () => {
  it.each([
    [' \n', []],
    ['just text', [{ observation: 'just text' }]],
    [
      'before\n(1) Thought: t\n(2) Action: a\n(3) Action Input: {"x": 1}\nObservation: one\nAction: quoted\n(2) Action: b\n(3) Action Input: {"x": 1} and\n(2) Action: c\nFinal Answer: bye',
      [
        { observation: 'before' },
        { arguments: { x: 1 }, observation: 'one\nAction: quoted', tool: 'a' },
        { arguments: '{"x": 1} and', tool: 'b' },
        { tool: 'c' },
      ],
    ],
    ['(2) Action: a\n(4) Observation: numbered', [{ tool: 'a\n(4) Observation: numbered' }]],
  ])('%j', (text, events) => {
    expect(merlinHistory(text)).toBe(JSON.stringify(events));
  });

  it('without numbers still has its calls as events', () => {
    expect(historyEvents('Thought: t\nAction: a\nAction Input: 1\nObservation: o\nAction: b')).toEqual([
      { tool: 'a', input: '1', observation: 'o', call: 'Thought: t\nAction: a\nAction Input: 1' },
      { tool: 'b', call: 'Action: b' },
    ]);
  });
});
