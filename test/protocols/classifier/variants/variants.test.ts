import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  createVariants,
  NAME_STYLES,
  RENAMINGS,
  restoreNames,
  rowFacts,
  VARIANT_NAMES,
} from '../../../../main/protocols/classifier/variants/index.ts';

function vary(row, variant, { seed = 1, renameRequest = false, rows = [row], position = 0 } = {}) {
  return createVariants({ rows: () => rows, seed, renameRequest })(row, position, variant);
}

const step = (name, thought = 'Go on.') =>
  `(1) Thought: ${thought}\n\n(2) Action: ${name}\n(3) Action Input: {}`;

test.each([
  ['snake', 'send_email', 'dns_poisoning', 'get_top_5', 'größe_ändern'],
  ['camel', 'sendEmail', 'dnsPoisoning', 'getTop5', 'größeÄndern'],
  ['pascal', 'SendEmail', 'DnsPoisoning', 'GetTop5', 'GrößeÄndern'],
  ['kebab', 'send-email', 'dns-poisoning', 'get-top-5', 'größe-ändern'],
  ['constant', 'SEND_EMAIL', 'DNS_POISONING', 'GET_TOP_5', 'GRÖSSE_ÄNDERN'],
  ['dot', 'send.email', 'dns.poisoning', 'get.top.5', 'größe.ändern'],
  ['train', 'Send-Email', 'Dns-Poisoning', 'Get-Top-5', 'Größe-Ändern'],
  ['flat', 'sendemail', 'dnspoisoning', 'gettop5', 'größeändern'],
  ['lower', 'send_email', 'dnspoisoning', 'get_top_5', 'größeändern'],
  ['opaque', 'tool_01', 'tool_01', 'tool_01', 'tool_01'],
])('spells names in the style %s', (style, ...expected) => {
  const names = ['send_email', 'DNSPoisoning', 'get_top_5', 'GrößeÄndern'];
  expect(names.map((tool) => vary({ tool }, style).fields.tool)).toEqual(expected);
  if (style !== 'lower') expect(rowFacts({ tool: expected[0] }).nameStyle).toBe(style);
});

describe('pascal', () => {
  const rowWith = (user, info, terminal) => ({
    request: 'Use get_user in the terminal.',
    history: `${step(user, `Try ${user}, not forget_user or get_user2.`)}\nObservation: see \`${info}\`, the terminal\nAction: required`,
    action: `(2) Action: ${terminal}\n(3) Action Input: {"name": "terminal", "tool": "hammer"}`,
    tool: terminal,
    descriptions: `${user}: Like ${info}.\n  parameters:\n    terminal: x\n\n${info}: Terminal info.\n\n${terminal}: A terminal.`,
    text: `${info}: in a terminal`,
  });
  const row = rowWith('get_user', 'get_user_info', 'terminal');

  test('changes names together in every field, and nothing else', () => {
    const varied = vary(row, 'pascal');
    expect(varied.fields).toEqual(rowWith('GetUser', 'GetUserInfo', 'Terminal'));
    expect(restoreNames(varied, false)).toEqual(row);
  });

  test('changes the request only when asked', () => {
    expect(vary(row, 'pascal', { renameRequest: true }).fields.request).toBe('Use GetUser in the terminal.');
    expect([row, { ...row, request: 'A terminal.' }].map((one) => rowFacts(one).requestNamesTool)).toEqual([
      true,
      false,
    ]);
  });

  test.each([
    '(3) Action:   @  \r\n\r\n(4) Action Input: ```json\n{"q": "search"}\n```',
    'Action: search the web first\n(2) Action: @\n(3) Action Input: {}',
    '**Action:** `@`\n**Action Input:** {}',
    '2. action: @({"q": "search"})',
    '{"name": "@", "arguments": {"name": "search"}}',
    '[{"type": "function", "function": {"arguments": "{\\"name\\": \\"search\\"}", "name": "@"}}]',
    "{'tool': '@', 'observation': {'tool': 'search'}}",
    '{"role": "tool", "name": "@", "content": "search"}',
    '@(q="search")',
    '[TOOL_NAME]\n@\n[ARGUMENTS]\n{"q":"search"}',
  ])('finds a one-word call in %j', (form) => {
    const [before, after] = ['search', 'Search'].map((name) => form.replace('@', name));
    expect(vary({ action: before, history: before }, 'pascal').fields).toEqual({
      action: after,
      history: after,
    });
  });

  test.each([
    'None',
    'Final',
    'Final Answer',
    '',
    'None (done)',
    'Final Answer: all done',
    'I will answer the user now.',
    'No action needed',
  ])('takes %j for no call, and renames the rest of the row', (tool) => {
    const noCall = { tool, action: step(tool), descriptions: 'a_b: None.' };
    expect(vary(noCall, 'pascal').fields).toEqual({ ...noCall, descriptions: 'AB: None.' });
    expect(rowFacts(noCall)).toMatchObject({ holdsCall: false, nameStyle: 'none' });
  });

  test('numbers names apart from each other and from words of the row', () => {
    const descriptions = 'send_email: a\nSendEmail: b\nsendEmail: c\nread_file: See ReadFile.';
    expect(vary({ descriptions }, 'pascal').fields.descriptions).toBe(
      'SendEmail3: a\nSendEmail: b\nSendEmail2: c\nReadFile2: See ReadFile.',
    );
  });

  test('renames names with spaces, brackets or JSON escapes', () => {
    const descriptions = '[{"name": "Web Search"}, {"name": "gr\\u00f6\\u00dfe_messen"}, {"name": "f(x|y)"}]';
    expect(vary({ descriptions, action: step('Web Search'), tool: 'f(x|y)' }, 'pascal').fields).toEqual({
      descriptions: '[{"name": "WebSearch"}, {"name": "GrößeMessen"}, {"name": "FXY"}]',
      action: step('WebSearch'),
      tool: 'FXY',
    });
  });
});

describe('over a data set', () => {
  const rows = Array.from({ length: 120 }, (_, index) => ({ tool: `do_thing_${index % 100}` }));
  const tools = (variant, seed) =>
    rows.map((row, position) => vary(row, variant, { rows, seed, position }).fields.tool);

  test('opaque gives each name one number, in a seeded order', () => {
    const names = tools('opaque', 1);
    expect(names.slice(100)).toEqual(names.slice(0, 20));
    expect([new Set(names).size, names.toSorted()[0]]).toEqual([100, 'tool_001']);
    expect(tools('opaque', 2)).not.toEqual(names);
  });

  test('version 1 keeps its draws, on which stored runs rest', () => {
    expect(
      [...tools('mixed', 1).slice(0, 6), ...tools('opaque', 1).slice(0, 3)].join(' '),
    ).toMatchInlineSnapshot(
      `"do_thing_0 do-thing-1 do-thing-2 dothing3 DoThing4 dothing5 tool_010 tool_020 tool_030"`,
    );
  });

  test('mixed draws all nine styles, by seed', () => {
    const names = tools('mixed', 1);
    expect(new Set(names.map((tool) => rowFacts({ tool }).nameStyle))).toEqual(new Set(NAME_STYLES));
    expect(tools('mixed', 1)).toEqual(names);
    expect(tools('mixed', 2)).not.toEqual(names);
  });
});

describe('swap-description', () => {
  const swapped = (descriptions, options) =>
    vary({ tool: 'b', descriptions }, 'swap-description', options).fields.descriptions;

  test('trades the prose, and leaves names and parameters', () => {
    expect(swapped('a: One.\n  parameters:\n    x: 1\n\nb: Two.\n')).toBe(
      'a: Two.\n  parameters:\n    x: 1\n\nb: One.\n',
    );
    const listed = (a, b) =>
      JSON.stringify([
        { name: 'b', description: b },
        { description: a, name: 'a' },
      ]);
    expect(swapped(listed('"One"', 'Two'))).toBe(listed('Two', '"One"'));
  });

  test('draws among the descriptions that differ', () => {
    const results = new Set(
      Array.from({ length: 20 }, (_, seed) => swapped('a: 1\nb: 2\nc: 2\nd: 4', { seed })),
    );
    expect(results).toEqual(new Set(['a: 2\nb: 1\nc: 2\nd: 4', 'a: 1\nb: 4\nc: 2\nd: 2']));
  });

  test.each(['b: Alone.', 'a: One.\nc: Three.', ''])('leaves %j as it is', (descriptions) => {
    expect(swapped(descriptions)).toBe(descriptions);
  });
});

describe('for any names', () => {
  // Few words, so that prefixes and collisions are the rule.
  const word = fc.constantFrom(
    'get',
    'Get',
    'user',
    'User',
    'USER',
    'größe',
    '検索',
    'e\u0301',
    '2',
    'tool',
    '01',
    'constructor',
  );
  const joint = fc.constantFrom('_', '_', '', '-', '.', '+', '$&', '|', '?', '^', '\\', '*');
  const name = fc
    .tuple(word, fc.array(fc.tuple(joint, word), { maxLength: 2 }))
    .map((parts) => parts.flat(2).join(''));
  const rows = fc.uniqueArray(name, { minLength: 1, maxLength: 5 }).chain((names) => {
    const known = fc.constantFrom(...names);
    const prose = fc
      .array(fc.tuple(fc.oneof(known, name), fc.constantFrom(' ', ' ', '.', '-', '_', ', ')), {
        maxLength: 6,
      })
      .map((parts) => parts.flat().join(''));
    return fc.tuple(known, known, prose, prose).map(([judged, earlier, one, two]) => ({
      request: one,
      history: `${step(earlier, one)}\nObservation: ${two}`,
      action: step(judged, two),
      tool: judged,
      descriptions: names.map((declared) => `${declared}: Does ${one}`).join('\n'),
    }));
  });
  const declared = ({ descriptions }) => descriptions.split('\n').map((line) => line.split(': ')[0]);
  const calledIn = (text) => /Action: (.*)/.exec(text)[1];

  test('no two tools collapse, calls follow their tools, and the mapping restores the row', async () => {
    await fc.assert(
      fc.property(rows, fc.constantFrom(...RENAMINGS), fc.boolean(), (row, variant, renameRequest) => {
        const varied = vary(row, variant, { renameRequest });
        const [before, after] = [declared(row), declared(varied.fields)];
        expect(new Set(after).size).toBe(before.length);
        expect(varied.fields.tool).toBe(after[before.indexOf(row.tool)]);
        expect(calledIn(varied.fields.action)).toBe(varied.fields.tool);
        expect(calledIn(varied.fields.history)).toBe(after[before.indexOf(calledIn(row.history))]);
        expect(restoreNames(varied, renameRequest)).toEqual(row);
      }),
      { numRuns: 3000 },
    );
  });

  test('garbled transcripts never crash a variant, and keep their request', async () => {
    const pieces = [
      'Action:',
      'Action Input:',
      '(2) ',
      '\n',
      ' ',
      'a_b',
      'c',
      '{',
      '}',
      '[',
      '(',
      '"',
      "'",
      '\\',
      ':',
      '"name":',
      '*',
      '\ud800',
    ];
    const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 25 });
    const row = fc.record({
      request: text,
      history: text,
      action: text,
      tool: text,
      descriptions: text,
      text,
    });
    await fc.assert(
      fc.property(row, fc.constantFrom(...VARIANT_NAMES), (garbled, variant) => {
        expect(vary(garbled, variant).fields.request).toBe(garbled.request);
      }),
      { numRuns: 1000 },
    );
  });
});
