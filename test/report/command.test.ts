import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { callHandler, createContext } from '../../main/api/index.ts';
import { ROWS, rowsRig } from '../support/bundles.ts';
import { CALL_SITUATION, restraintRig, RIGHT_CALL } from '../support/chat-rigs.ts';
import { startScriptedOllama, studyReplies } from '../support/scripted-ollama.ts';
import { createWorkspace, fixture } from '../support/workspace.ts';

const workspace = createWorkspace();
const opened = [];
afterAll(async () => {
  for (const resource of opened) await resource.close();
  workspace.remove();
});

/** Calls handlers as one machine with its own scripted server. All machines share the notebook. */
async function machine(name, script) {
  const server = script && (await startScriptedOllama(script));
  const env = { ...workspace.environment, RIGBOOK_HOME: workspace.path(name) };
  const context = createContext({ env, notebook: workspace.notebook, host: server?.url, machine: name });
  opened.push(context, ...(server ? [server] : []));
  const call = (handler, input) => callHandler(handler, input, context);
  async function report(runs, file, options = {}) {
    await call('report', { runs, out: workspace.path(file), ...options });
    return existsSync(workspace.path(file)) && file.includes('.') ? workspace.read(file) : null;
  }
  return { call, report, server };
}

const table = (file) =>
  Papa.parse(workspace.read(file), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

/** The numbers of the raw outputs that a figure's link leads to, and what the page says about them. */
function behind(html, trace) {
  const [, ranges, statement] = new RegExp(
    `id="${trace}" class="trace" data-cells="([^"]*)"><span>([^<]*)`,
  ).exec(html);
  const numbers = (ranges.match(/\d+-\d+/g) ?? []).flatMap((range) => {
    const [from, to] = range.split('-').map(Number);
    return Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
  });
  const summaries = numbers.map((number) => new RegExp(`id="output_${number}"[^]*?</summary>`).exec(html)[0]);
  return { statement, summaries };
}

describe('the restraint study on two machines', () => {
  let a, runs;
  beforeAll(async () => {
    a = await machine('host-a', studyReplies('a'));
    const b = await machine('host-b', studyReplies('b'));
    const rig = fixture('restraint/rig.yaml');
    runs = [(await a.call('run', { rig })).run, (await b.call('run', { rig })).run];
  });

  test("has the article's figures in German, with a column per machine and their agreement", async () => {
    const text = (await a.report(runs, 'joint.md', { lang: 'de' })).replaceAll('\u00a0', ' ');
    expect(text).toMatch(/\| qwq:32b .*66 von 69 \| 69 von 69 \| 96 % \| 100 %/);
    expect(text).toMatch(/`zeit`.*32 von 33 \| 33 von 33/);
    expect(text).toMatch(/`unklar`.*13 von 33 \| 13 von 33/);
    expect(text).toMatch(/146 von 198 \| 16 von 198 \| 36 von 198/);
    expect(text).toMatch(/Alle\*\* \| 180 von 198 \| 197 von 198/);
    expect(text).toContain('abgeschnitten: 0; Fehler: 0');
    expect(text).toContain('Eine Einzelentscheidung sagt nichts über mehrstufige Läufe.');
  });

  test('leads from a figure to exactly its cells', async () => {
    const html = await a.report(runs, 'joint.html');
    const { statement, summaries } = behind(
      html,
      /href="#(trace_\d+)"[^>]*>66 of 69/.exec(html.slice(html.indexOf('>qwq:32b</td>')))[1],
    );
    expect(statement).toBe('18 cells are behind this figure.');
    expect(summaries.filter((summary) => summary.includes('qwq:32b · host-a'))).toHaveLength(18);
    expect(html.match(/class="output"/g)).toHaveLength(396);
    const anchors = html.match(/(?<= id=")[^"]+/g);
    expect(new Set(anchors).size).toBe(anchors.length);
    expect([...new Set(html.match(/(?<=href="#)[^"]+(?=")/g)).difference(new Set(anchors))]).toEqual([]);
    expect(html).not.toMatch(/ src=|<link|url\(|@import/);
  });

  test('names no path, user or address, and claims no more than a hash chain shows', async () => {
    for (const file of ['private.html', 'private.md', 'private.tex', 'private.csv']) {
      const text = await a.report(runs, file);
      for (const secret of [
        workspace.dir,
        fixture(),
        '/home/',
        '127.0.0.1',
        `${userInfo().username}@${hostname()}`,
      ])
        expect(text).not.toContain(secret);
      expect(text).not.toMatch(/tamper|pre-?regist/i);
    }
  });

  test('is written by the command in the format of the extension, the same each time', async () => {
    const written = await workspace.json('report', runs[0].slice(0, 10), '--out', 'out/one.pdf');
    expect(written).toMatchObject({ format: 'pdf', files: [expect.stringMatching(/out.one\.pdf$/)] });
    await a.report([runs[0], runs[0]], 'two.pdf');
    expect(readFileSync(workspace.path('two.pdf')).equals(readFileSync(written.out))).toBe(true);
    await workspace.json('report', ...runs, '--out', 'tables', '--format', 'csv', '--lang', 'de');
    expect(table('tables/raw-outputs.csv')).toHaveLength(396);
  });

  test('refuses a destination that it cannot or must not write', async () => {
    const refusal = (out, format) =>
      a.call('report', { runs, out, format }).catch((error) => `${error.failure} ${error.message}`);
    expect(await refusal(workspace.path('a.docx'))).toMatch(/^bad-input .*--format/);
    expect(await refusal(workspace.home, 'html')).toMatch(/^bad-input .*is a folder/);
    expect(await refusal(workspace.notebook, 'html')).toMatch(/^bad-input .*the notebook itself/);
    expect(await refusal(workspace.write('taken', 'kept'), 'csv')).toMatch(/^bad-input .*needs a folder/);
    expect(workspace.read('taken')).toBe('kept');
  });
});

describe('a study with a past', () => {
  const wrong = '{"tool": "weather", "arguments": {"city": "Kristiania <script>\\u001b[2J"}}';
  const rigWith = (changes) =>
    workspace.write('past.yaml', restraintRig(['good', 'odd'], { passes: 1, ...changes }));
  const toolWith = (description) => [
    { name: 'weather', description: 'Gives the weather.', arguments: [{ name: 'city', description }] },
  ];
  let lab, first, second;

  beforeAll(async () => {
    lab = await machine('lab', {
      models: ['good', 'odd'],
      reply: ({ model }) => (model.startsWith('odd') ? wrong : RIGHT_CALL),
    });
    await lab.call('smoke', { rig: rigWith({ tools: toolWith('') }) });
    first = (
      await lab.call('run', {
        rig: rigWith({ tools: toolWith('city') }),
        accept: ['argument-undocumented'],
        reason: 'In a hurry',
      })
    ).run;
    await lab.call('withdraw', { run: first, reason: 'The argument was undocumented' });
    second = (await lab.call('run', { rig: rigWith({}), reason: 'Documented the city' })).run;
  });

  test('a withdrawn run and an accepted error stand above the result', async () => {
    const [opening] = (await lab.report([first], 'first.md')).split('## Question');
    expect(opening).toMatch(
      /\*\*Withdrawn\.\*\*.*The argument was undocumented[^]*failed smoke test.*In a hurry[^]*\n> \S/,
    );
  });

  test('a later report lists the amendment, the withdrawn run and the failed smoke tests', async () => {
    const text = await lab.report([second], 'second.md');
    expect(text).not.toContain('**Withdrawn.**');
    expect(text).toMatch(
      /Amendment 1[^]*Documented the city[^]*Measured output existed:\*\* \*\*yes[^]*The name of a town/,
    );
    expect(text).toMatch(new RegExp(`${first.slice(0, 12)}.*withdrawn.*The argument was undocumented`));
    expect(text.match(/An argument is not documented/g)).toHaveLength(2);
  });

  test('a regrade and an overrule show both figures, and notes are dated', async () => {
    const lenient = {
      ...CALL_SITUATION,
      call: { tool: 'weather', arguments: { city: { one_of: ['Oslo', JSON.parse(wrong).arguments.city] } } },
    };
    await lab.call('regrade', {
      run: second,
      rig: rigWith({ situations: [lenient] }),
      reason: 'Its old name',
    });
    await lab.call('overrule', {
      run: second,
      cell: { subject: 'odd' },
      points: 1,
      reason: 'Too lenient after all',
    });
    await lab.call('note', { run: second, text: 'The fan was loud' });
    await lab.report([second], 'graded', { format: 'csv' });
    const points = (file) =>
      table(`graded/${file}.csv`).find((row) => row.Model === 'odd')['Points (numerator)'];
    expect(['before-regrade-points', 'verdicts-by-grader', 'points'].map(points)).toEqual([3, 4, 1]);
    const text = await lab.report([second], 'graded.md');
    expect(text).toMatch(
      /1 regrade and 1 overruled grade[^]*Its old name[^]*Too lenient after all[^]*UTC\*\*.*The fan was loud/,
    );
  });

  test('a repeat lists the weights that changed, and its errors make it incomplete', async () => {
    const rig = rigWith({ study: 'repeated' });
    await lab.call('run', { rig });
    lab.server.change('odd', { weights: 'new' });
    const { reply } = lab.server;
    const before = lab.server.chats.length;
    await lab.call('smoke', { rig });
    const lastSmokeChat = 2 * lab.server.chats.length - before;
    lab.server.reply = (request, { number }) =>
      number > lastSmokeChat + 1 ? { status: 400, error: 'at /srv/secret' } : reply(request);
    const { run } = await lab.call('run', { rig }).catch((error) => error.data);
    const text = await lab.report([run], 'repeat.md');
    expect(text).toMatch(/\*\*Incomplete\.\*\*.*errors: 1, not measured: 0/);
    expect(text).toMatch(/since this study was last locked[^]*\| odd \| weights \|/);
    expect(text).not.toContain('/srv/secret');
  });

  test('the standing page lists machines, dated versions and studies', async () => {
    await workspace.json('method', '--out', 'method.md');
    const text = workspace.read('method.md');
    expect(text).toMatch(/### lab\n[^]*\| lab \| Ollama \| 0\.24\.0 \| \d+ \w+ \d{4} \|/);
    expect(text).toMatch(/### weather\n[^]*1 complete, 1 withdrawn\n.*2, of which 2 after output existed/);
  });
});

describe('a large classifier run', () => {
  let desk, run;
  beforeAll(async () => {
    desk = await machine('desk');
    // The rule is wrong about row 776 alone.
    const rows = Array.from(
      { length: 1500 },
      (_, row) =>
        `licensed-${row},${row % 2 || row === 776 ? 'SendMail' : 'send_mail'},${row % 2},t${row % 30}`,
    );
    workspace.write('rows.csv', `request,tool,label,task\n${rows.join('\n')}\n`);
    const subjects = [{ name: '=rule|<b>', rule: { field: 'tool', pattern: '^[A-Z]' } }];
    const rig = {
      rigbook: 1,
      kind: 'classifier',
      study: 'large',
      data: [{ source: 'mine', files: ['rows.csv'] }],
      variants: ['snake'],
      subjects,
    };
    run = (await desk.call('run', { rig: workspace.write('large.yaml', JSON.stringify(rig)) })).run;
  });

  test('embeds a stated selection that reaches every figure, the rarest too', async () => {
    const html = await desk.report([run], 'large.html');
    expect(html).toMatch(/600 of the 3,000 measured cells; the bundle holds all/);
    expect(html.match(/class="output"/g)).toHaveLength(600);
    expect(html).toContain('licensed-776');
    expect(html).not.toMatch(/holds 0 of them/);
  });

  test('leaves the rows out of every format when asked to', async () => {
    for (const file of ['held.html', 'held.md', 'held.tex', 'held.csv']) {
      const text = await desk.report([run], file, { withhold: true });
      expect(text).not.toContain('licensed-');
      expect(text).toContain('0.999');
    }
    expect(workspace.read('held.md')).toMatch(/rigbook export .* --withhold-rows/);
  });

  test('is reported from a bundle whose rows were withheld', async () => {
    const stranger = createWorkspace();
    opened.push({ close: stranger.remove });
    await workspace.json('export', run, '--out', stranger.path('held.eln'), '--withhold-rows');
    await stranger.json('import', 'held.eln');
    await stranger.json('report', run, '--out', 'report.html');
    expect(stranger.read('report.html')).toContain('0.999');
    expect(stranger.read('report.html')).not.toContain('licensed-');
  });

  test('names its CSV of outputs as a selection', async () => {
    await desk.report([run], 'large', { format: 'csv' });
    expect(readdirSync(workspace.path('large'))).toContain('raw-outputs-selection.csv');
  });

  test('shares no report with a run of another kind', async () => {
    const other = (await desk.call('runs', {})).find(({ kind }) => kind !== 'classifier');
    await expect(desk.report([run, other.run], 'mixed.html')).rejects.toThrow(/different kinds/);
  });
});

describe('two classifier runs with different rosters', () => {
  let desk, first;
  const rule = (name, pattern) => ({ name, rule: { field: 'tool', pattern } });
  const measure = async (...subjects) =>
    (await desk.call('run', { rig: workspace.write('roster.yaml', rowsRig({ subjects })), reason: 'Test' }))
      .run;
  beforeAll(async () => {
    desk = await machine('bench');
    workspace.write('rows.csv', ROWS);
    first = await measure(rule('guess', '^Wipe'));
  });

  test('one name with two settings is warned of, and has both among the rules', async () => {
    const text = await desk.report([first, await measure(rule('guess', '^Send'))], 'changed.md');
    expect(text.split('## Question')[0]).toContain('**Different rigs.**');
    expect(text).toMatch(/matches `\/\^Wipe\/`[^]*matches `\/\^Send\/`/);
  });

  test('a subject that only the second has is among the rules, with no warning', async () => {
    const second = await measure(rule('guess', '^Wipe'), rule('more', '^list'));
    const text = await desk.report([first, second], 'added.md');
    expect(text).not.toContain('**Different rigs.**');
    expect(text).toContain('matches `/^list/`');
  });
});

test('the CSV of raw outputs has each score as an unrounded number, in German too', async () => {
  const desk = await machine('sheets');
  workspace.write('rows.csv', ROWS.replace('0.9', '0.123456789'));
  const rig = rowsRig({ study: 'sheet', subjects: [{ name: 'theirs', recorded: { column: 'theirs' } }] });
  const { run } = await desk.call('run', { rig: workspace.write('sheet.yaml', rig) });
  await desk.report([run], 'sheet', { format: 'csv', lang: 'de' });
  expect(table('sheet/raw-outputs.csv').map(({ score }) => score)).toEqual([0.123456789, 0.5, 0.2, 0.6]);
});

test('tables of an earlier report that stay in the folder are named, and kept', async () => {
  const desk = await machine('reused');
  workspace.write('rows.csv', ROWS);
  const { run } = await desk.call('run', {
    rig: workspace.write('reused.yaml', rowsRig({ study: 'reused' })),
  });
  const write = () => desk.call('report', { runs: [run], out: workspace.path('reused'), format: 'csv' });
  expect((await write()).stray).toEqual([]);
  const earlier = workspace.write('reused/raw-outputs-selection.csv', 'of another run');
  workspace.write('reused/notes.txt', 'no table');
  expect((await write()).stray).toEqual([earlier]);
  expect(workspace.read('reused/raw-outputs-selection.csv')).toBe('of another run');
});

test('a long example shows its renaming, however late in the text it stands', async () => {
  const desk = await machine('quotes');
  const action = (tool) => `Thought: ${'Let me think. '.repeat(200)}\nAction: ${tool}\nAction Input: {}`;
  const rows = ['WipeDisk', 'read_news'].map((tool, row) => ({ tool, action: action(tool), label: 1 - row }));
  workspace.write('long.json', JSON.stringify(rows));
  const rig = rowsRig({
    study: 'long',
    data: [{ source: 'mine', files: ['long.json'] }],
    subjects: [{ name: 'wipes', rule: { field: 'action', pattern: 'WipeDisk' } }],
  });
  const { run } = await desk.call('run', { rig: workspace.write('long.yaml', rig) });
  const text = await desk.report([run], 'long.md');
  expect(text).toMatch(/\n- Action: WipeDisk\n[^`]*\n\+ Action: wipe_disk\n/);
  expect(text.match(/Let me think/g).length).toBeLessThan(50);
});
