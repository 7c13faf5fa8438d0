import { expect, test } from 'vitest';
import { createLocale } from '../../main/document/locale.ts';
import { machineBlocks } from '../../main/report/sections/machines.ts';
import { subjectBlocks } from '../../main/report/sections/subjects.ts';

const en = createLocale('en');

function machine(name, gpus) {
  return {
    id: name,
    name,
    cpu: { model: `${name} CPU`, architecture: 'x64', cores: 8, threads: 16 },
    memoryBytes: 2 ** 35,
    gpus,
    os: { platform: 'linux', name: 'Debian', release: '12', kernel: null },
    versions: { rigbook: '0.1.0', node: '24.0.0', onnxruntime: null, ollama: null },
  };
}

function subject(pinned, unpinned = []) {
  const runtime = { name: 'Ollama', version: '0.24.0' };
  return { name: 'model', served: true, tuning: {}, identity: { pinned, unpinned, runtime, details: {} } };
}

function machineTable(serving, gpus) {
  const [{ columns, rows }] = machineBlocks(
    [{ machine: machine('laptop', gpus), serving, subjects: [subject({})] }],
    en,
  );
  return {
    names: columns.slice(1).map(({ title }) => title),
    ...Object.fromEntries(rows.map(([label, ...values]) => [label, values])),
  };
}

test('the machine that served the models comes before the one that drove the run', () => {
  const box = machine('box', [{ model: 'RTX 4090', vramBytes: 24 * 2 ** 30, driver: '570.1' }]);
  expect(machineTable({ how: 'declared', machine: box, settings: {} }, [])).toMatchObject({
    names: ['box', 'laptop'],
    Role: [expect.stringContaining('declared by the author'), 'only sent the requests'],
    GPU: ['RTX 4090, 24.0 GiB, driver 570.1', 'none'],
  });
});

test('an undeclared remote machine is unknown, and a failed probe is not "no GPU"', () => {
  expect(machineTable({ how: 'unknown', machine: null, settings: {} }, null)).toMatchObject({
    names: ['Unknown machine', 'laptop'],
    Processor: ['–', expect.stringContaining('laptop CPU')],
    GPU: ['–', 'unknown'],
    'Model server': ['Ollama 0.24.0', '–'],
  });
});

test('other weights behind one name are listed per machine, and what is not pinned is said', () => {
  const rosters = [
    { label: 'a', subjects: [subject({ weights: '1' })] },
    { label: 'b', subjects: [subject({ weights: '2' }, ['template'])] },
  ];
  const [, hashes, caveat] = subjectBlocks(rosters, en);
  expect(hashes.rows).toEqual([
    ['model (a)', 'weights', { code: '1' }],
    ['model (b)', 'weights', { code: '2' }],
  ]);
  expect(caveat.text).toContain('Not pinned for model: template');
});

test('recorded scores are not said to be run by Rigbook', () => {
  const own = (name, unpinned) => ({ name, identity: { pinned: {}, unpinned, runtime: null, details: {} } });
  const subjects = [own('rule', []), own('theirs', ['weights'])];
  const [{ note }] = subjectBlocks(
    ['a', 'b'].map((label) => ({ label, subjects })),
    en,
  );
  expect(note).toBe('Run by Rigbook (rule) and unknown software (theirs).');
});
