import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { createWorkspace, fixture } from '../../support/workspace.ts';

const workspace = createWorkspace();
afterAll(() => workspace.remove());

const RIG = `rigbook: 1
kind: classifier
study: größe
data: [{ source: mine, files: [calls.csv] }]
subjects:
  - { name: rule, rule: { pattern: '^Grö' } }
  - { name: theirs, recorded: { column: score } }
`;
const CLEAN = 'tool,label,task,score\nGrößeÄndern,1,café,0.125\nread_file,0,café,0.5\n';

function check(data, rig = RIG) {
  workspace.write('calls.csv', data);
  return workspace.json('check', workspace.write('rig.yaml', rig));
}

test('a German spreadsheet and a rig from Notepad have the hash of the clean files', async () => {
  const saved =
    'Aufrufe;;;\r\n\r\nTool ;LABEL;Task;Score\r\n GrößeÄndern ;WAHR;café;0,125\r\n;;;\r\nread_file;0,0;café;50%\r\n';
  const rig = Buffer.from(
    `\uFEFF${RIG.replace('[calls.csv]', '[calls.csv], encoding: windows-1252').replaceAll('\n', '\r\n')}`,
    'utf16le',
  );
  expect((await check(Buffer.from(saved, 'latin1'), rig)).rigHash).toBe((await check(CLEAN)).rigHash);
});

test('typed cells in Parquet and Excel have the hash of the same rows in CSV', async () => {
  const { rigHash } = await check(
    'id,tool,action,label,task,score\n7,GrößeÄndern,"say ""a"",\nthen b ",1,1,0.7\n8,read_file,,0,2,1\n',
  );
  for (const name of ['typed.parquet', 'typed.xlsx']) {
    workspace.write(name, readFileSync(fixture('datasets', name)));
    expect((await check('', RIG.replace('calls.csv', name))).rigHash, name).toBe(rigHash);
  }
});

test('tasks that are spelled almost alike get a warning', async () => {
  const codes = async (data) => (await check(data)).findings.map(({ code }) => code);
  expect(await codes(CLEAN.replace('café', 'Café.'))).toContain('similar-tasks');
  expect(await codes(CLEAN.replace('café', 'cafe\u0301'))).not.toContain('similar-tasks');
});

test('JSON rows that lack a key get a warning that names the first, and null gets none', async () => {
  const findingsOf = async (second) => {
    const rows = [{ tool: 'Größe' }, second, second].map((row) => ({ ...row, label: 1, score: 0.5 }));
    workspace.write('calls.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
    const { findings } = await check('', RIG.replace('calls.csv', 'calls.jsonl'));
    return findings.filter(({ code }) => code === 'field-absent');
  };
  expect(await findingsOf({ name: 'read_file' })).toMatchObject([
    { level: 'warning', message: expect.stringMatching(/"tool" is absent from 2 of 3 rows.*calls.jsonl:2/) },
  ]);
  expect(await findingsOf({ tool: null })).toEqual([]);
});
