import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, describe, expect, test } from 'vitest';
import { printable } from '../../../main/document/plain.ts';
import { renderDocument } from '../../../main/report/formats/index.ts';
import { blocksWith, documentOf, HOSTILE, tableOf } from '../../support/documents.ts';
import { createWorkspace } from '../../support/workspace.ts';

const workspace = createWorkspace();
afterAll(workspace.remove);

const run = (program, ...args) =>
  promisify(execFile)(program, args, { cwd: workspace.dir, maxBuffer: 2 ** 26 });
const squeezed = (text) => text.replace(/\s/g, '');
const HASH = '0123456789abcdef'.repeat(4);
const WORLD = HOSTILE.at(-1);
const ASCII = HOSTILE.slice(0, -1);
const LATIN = String.fromCodePoint(...Array.from({ length: 0x17f - 0xa0 }, (_, offset) => 0xa1 + offset));
const TITLES = Array.from({ length: 40 }, (_, index) => `column${index}x`);

const document = documentOf(
  [
    // All of them in every place, then each by itself where its text can be looked for.
    ...blocksWith(HOSTILE.join('\n').slice(0, 330)),
    ...blocksWith(WORLD),
    ...blocksWith(''),
    ...HOSTILE.flatMap((text, index) => [
      { type: 'paragraph', text: `P${index}(${text})` },
      { type: 'excerpt', label: '', text: `E${index}(${text})` },
    ]),
    { type: 'paragraph', text: LATIN },
    { type: 'excerpt', label: '', text: `\n\n  ${'y'.repeat(12_000)}END` },
    tableOf(
      ['name', ...TITLES],
      ['a', 'b'].map((name) => [name, ...TITLES.map(() => '12 of 12')]),
    ),
    tableOf(
      ['a', 'b', 'c'],
      Array.from({ length: 40 }, () => ['[x]', { code: HASH }, HASH]),
    ),
  ],
  { lang: 'de', title: HOSTILE.slice(5, 8).join(' ') },
);

async function write(format, file) {
  const [{ bytes }] = await renderDocument({ document }, format, file);
  workspace.write(file, bytes);
}

/** The text of a PDF, after checking that every word lies within the margins. */
async function read(file) {
  const { stdout: boxes } = await run('pdftotext', '-bbox', file, '-');
  const words = [...boxes.matchAll(/xMax="([\d.]+)"[^>]*>([^<]*)/g)];
  // A4 is 595 points wide, and the margin 62.
  expect(words.filter(([, right]) => right > 595 - 62 + 4).map(([, , word]) => word)).toEqual([]);
  const text = squeezed((await run('pdftotext', '-raw', file, '-')).stdout);
  ASCII.forEach((hostile, index) => {
    expect(text).toContain(squeezed(`P${index}(${printable(hostile)})`));
    expect(text).toContain(squeezed(`E${index}(${printable(hostile)})`));
  });
  for (const expected of [...TITLES, 'yyyEND', 'Größe', 'Abbildung9']) expect(text).toContain(expected);
  return text;
}

test('the PDF shows hostile text as text, and wide tables and long strings fit', async () => {
  await write('pdf', 'typst.pdf');
  expect(await read('typst.pdf')).toContain('Привет');
});

describe.concurrent('the LaTeX compiles and shows the same', () => {
  test.each(['pdflatex', 'xelatex', 'lualatex'])('with %s', async (engine) => {
    await write('latex', `${engine}.tex`);
    await run(
      engine,
      '-interaction=nonstopmode',
      '-halt-on-error',
      '-no-shell-escape',
      `${engine}.tex`,
    ).catch(({ stdout, message }) => {
      throw new Error(stdout?.slice(-1500) || message);
    });
    expect(workspace.read(`${engine}.log`).match(/Missing character.*/g)).toBeNull();
    expect(await read(`${engine}.pdf`)).toMatch(/日本語|<U\+65E5><U\+672C><U\+8A9E>/);
  });
});
