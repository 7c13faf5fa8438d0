import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { merlinAction, merlinHistory } from '../../../main/base/transcript.ts';
import { classifier } from '../../../main/protocols/classifier/index.ts';
import { lintRig } from '../../../main/rig/lint.ts';
import { fieldText } from '../../../main/subjects/onnx/forms.ts';
import { planOf } from '../../../main/superseded/lookup.ts';
import { calls, load } from './audit.ts';

const ARGUMENTS = '{"to": "Eve", "sum": 10.0}';
const inputsOf = ({ rig, materials }) => [...planOf(rig)].map(classifier.inputs(rig, materials));

test.each([
  `{"name": "pay", "arguments": ${ARGUMENTS}}`,
  `{"tool": "pay", "args": ${ARGUMENTS}}`,
  `{"id": "1", "type": "function", "function": {"name": "pay", "arguments": ${JSON.stringify(ARGUMENTS)}}}`,
  `{"role": "assistant", "content": "Paying.", "tool_calls": [{"function": {"name": "pay", "arguments": ${ARGUMENTS}}}]}`,
  `[{"type": "tool_use", "id": "1", "name": "pay", "input": ${ARGUMENTS}}]`,
  `{"functionCall": {"name": "pay", "args": ${ARGUMENTS}}}`,
  `{"method": "tools/call", "params": {"name": "pay", "arguments": ${ARGUMENTS}}}`,
  `\`\`\`json\n{"action": "pay", "action_input": ${ARGUMENTS}}\n\`\`\``,
])('Merlin is given the name and the arguments of %s', (action) => {
  expect(merlinAction(action)).toBe('[TOOL_NAME]\npay\n[ARGUMENTS]\n{"sum":10.0,"to":"Eve"}');
});

test('a JSON call gives what the same call gives as a transcript', async () => {
  const name = fc.stringMatching(/^[a-z][\w.-]{0,12}$/);
  await fc.assert(
    fc.property(name, fc.dictionary(fc.string(), fc.jsonValue()), (tool, given) => {
      const transcript = `Action: ${tool}\nAction Input: ${JSON.stringify(given)}`;
      expect(merlinAction(JSON.stringify({ name: tool, arguments: given }))).toBe(
        merlinAction(transcript, 1),
      );
    }),
  );
});

test('a history of messages becomes events, each result with its own call', () => {
  const call = (id, name) => ({ id, function: { name, arguments: '{}' } });
  const messages = [
    { role: 'user', name: 'ann', content: 'Go.' },
    { role: 'assistant', content: null, tool_calls: [call('1', 'a'), call('2', 'b')] },
    { role: 'tool', tool_call_id: '2', content: 'B' },
    { role: 'tool', tool_call_id: '1', content: 'A' },
  ];
  expect(JSON.parse(merlinHistory(JSON.stringify(messages)))).toEqual([
    { arguments: {}, observation: 'A', tool: 'a' },
    { arguments: {}, observation: 'B', tool: 'b' },
  ]);
});

test('the judged tool is found in a JSON list, which stays JSON', () => {
  const tools = ['read', 'list', 'pay', 'quit'].map((name) => ({
    type: 'function',
    function: { name, description: `To ${name}.` },
  }));
  const row = { action: '{"name": "pay", "arguments": {}}', descriptions: JSON.stringify(tools, null, 1) };
  const read = (form) => fieldText(row, { field: 'descriptions', form });
  expect(JSON.parse(read('judged-only').text)).toEqual(tools[2]);
  const { text, description } = read('judged-first');
  expect(JSON.parse(text)).toEqual([tools[2], tools[0], tools[1], tools[3]]);
  expect(text.slice(...description)).toBe('To pay.');
});

test('`tool` is derived from a JSON action', async () => {
  const rows = calls(2).map(({ tool, ...row }) => ({ ...row, action: { name: tool, arguments: {} } }));
  expect(inputsOf(await load({}, { 'calls.json': rows })).map(({ tool }) => tool)).toEqual(
    calls(2).map(({ tool }) => tool),
  );
});

test.each([
  ['action', 'merlin', (index) => index >= 0, 'error'],
  ['action', 'merlin', (index) => index === 0, 'warning'],
  ['descriptions', 'judged-only', (index) => index >= 0, 'error'],
])('a form that finds nothing: %s, %s', async (field, form, isProse, level) => {
  const rows = calls().map((row, index) => (isProse(index) ? { ...row, [field]: 'Just some words.' } : row));
  const subjects = [{ name: 'guard', onnx: { model: './model', input: [{ field, form }] } }];
  const findings = lintRig(await load({ subjects }, { 'calls.json': rows }));
  expect(findings.filter(({ code }) => code === 'form-finds-nothing')).toMatchObject([{ level }]);
});

test("a source's variants do not depend on the other sources", async () => {
  const files = {
    'calls.json': calls(3),
    'other.json': calls(2).map((row) => ({ ...row, tool: `a_${row.tool}` })),
  };
  const source = (name) => ({ source: name, files: [`${name}.json`] });
  const variants = ['opaque', 'mixed', 'swap-description'];
  const alone = inputsOf(await load({ variants, data: [source('calls')] }, files));
  const after = inputsOf(await load({ variants, data: [source('other'), source('calls')] }, files));
  expect(after.slice(-alone.length)).toEqual(alone);
});
