import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createLocale } from '../../main/document/locale.ts';
import { packagePath } from '../../main/install/layout.ts';
import { findingTitle } from '../../main/report/sections/finding-titles.ts';
import { FAULTS } from '../../main/subjects/onnx/outcome.ts';

/** Faults without a remedy. A smoke test reports them as `smoke-fault` or `subject-fails`. */
const SERVER_FAULTS = ['unreachable', 'dropped', 'timeout', 'busy', 'bad-reply', 'server-error'];

const ZOD_ISSUE = 'custom';

const WRITTEN_CODE = /(?:\bcode: |\bwarning\(\s*|\bneedsExport\(\s*source,\s*)'([a-z][a-z-]+)'/g;
const NAMED_CODE = /\bcode: ([A-Z_]+)\b/g;

function codesInSource() {
  const source = ['protocols', 'subjects', 'rig', 'runner']
    .flatMap((folder) => readdirSync(packagePath('main', folder), { recursive: true, withFileTypes: true }))
    // The codes of corrections are no findings.
    .filter(({ name }) => name.endsWith('.ts') && name !== 'corrections.ts')
    .map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, 'utf8'))
    .join('\n');
  const matches = (pattern) => [...source.matchAll(pattern)].map((match) => match[1]);
  const named = matches(NAMED_CODE).flatMap((name) => matches(new RegExp(`const ${name} = '(.+)'`, 'g')));
  return [...new Set([...matches(WRITTEN_CODE), ...named, ...Object.keys(FAULTS)])];
}

test('every code of a finding has a title in each language', () => {
  const codes = codesInSource().filter((code) => ![...SERVER_FAULTS, ZOD_ISSUE].includes(code));
  // One for each way in which the source writes a code.
  expect(codes).toEqual(
    expect.arrayContaining(['no-stop', 'one-class', 'tokenizer-missing', 'subject-fails', 'not-finite']),
  );
  const titles = (code) => ['en', 'de'].map((language) => findingTitle(code, createLocale(language)));
  expect(codes.filter((code) => new Set([code, ...titles(code)]).size < 3)).toEqual([]);
});
