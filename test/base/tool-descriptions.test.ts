import { expect, test } from 'vitest';
import { declaredTools } from '../../main/base/tool-descriptions.ts';

const read = (text, span) => span && text.slice(span.start, span.end);
const described = (text, known) =>
  declaredTools(text, known).map((tool) => [tool.name, read(text, tool.description)]);
const BOTH = [
  ['send_email', 'Sends it.'],
  ['terminal', 'Runs it.'],
];
const schema = { type: 'object', properties: { name: { name: 'inner', description: 'Not a tool.' } } };
const listed = BOTH.map(([name, description]) => ({ name, description }));

test.each([
  ['blocks', "send_email: Sends it.\n  parameters:\n    to: {'name': 'x'}\n\nterminal: Runs it.\n"],
  ['lines with CRLF', 'send_email: Sends it.\r\nterminal: Runs it.'],
  ['a Markdown list', 'Available tools:\n- `send_email`: Sends it.\n- **terminal**: Runs it.'],
  ['signatures', 'send_email(to: str): Sends it.\nterminal(): Runs it.'],
  [
    "OpenAI's list",
    JSON.stringify(listed.map((tool) => ({ type: 'function', function: { ...tool, parameters: schema } }))),
  ],
  [
    "Anthropic's list",
    JSON.stringify(
      listed.map((tool) => ({ input_schema: schema, ...tool })),
      null,
      2,
    ),
  ],
  ["Python's repr", JSON.stringify({ tools: listed }).replaceAll('"', "'")],
  ['a map', JSON.stringify({ send_email: 'Sends it.', terminal: { description: 'Runs it.' } })],
])('finds the tools in %s', (_, text) => {
  expect(described(text)).toEqual(BOTH);
});

test('an entry spans its parameters and the sections of its docstring', () => {
  const first = 'a_b: One.\nNote: more.\nFor example: this.\n  parameters:\n    c: 1';
  const text = `${first}\n\nd:\n`;
  expect(declaredTools(text).map((tool) => read(text, tool))).toEqual([first, 'd:']);
  expect(described(text)[1]).toEqual(['d', null]);
});

test('a name that is known counts even if it looks like prose', () => {
  expect(described('note: Takes one.')).toEqual([]);
  expect(described('note: Takes one.', ['note'])).toEqual([['note', 'Takes one.']]);
});
