import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RigbookError } from '../../../main/base/errors.ts';
import { ollamaUrl } from '../../../main/subjects/ollama/host.ts';

test.each([
  [null, 'http://127.0.0.1:11434/'],
  ['', 'http://127.0.0.1:11434/'],
  ['box', 'http://box:11434/'],
  ['box:80', 'http://box/'],
  ['http://box', 'http://box/'],
  ['https://box/ollama', 'https://box/ollama'],
  ['box/ollama', 'http://box:11434/ollama'],
  [':1234', 'http://127.0.0.1:1234/'],
  ['0.0.0.0', 'http://127.0.0.1:11434/'],
  ['::1', 'http://[::1]:11434/'],
  ['[::1]', 'http://[::1]:11434/'],
  ['[::]:1234', 'http://[::1]:1234/'],
  [' "box:1234" ', 'http://box:1234/'],
])('%j is %s', (host, href) => {
  expect(ollamaUrl(host).href).toBe(href);
});

test.each([
  'ftp://ann:secret@box',
  'ann:secret@box:99999',
  'ann:secret@a b',
  'http://ann:1/secret@box',
  'none://',
])('%s is refused without being quoted', (host) => {
  expect(() => ollamaUrl(host)).toThrow(RigbookError);
  expect(() => ollamaUrl(host)).not.toThrow(/secret/);
});

test('any text gives an HTTP address or a message', async () => {
  await fc.assert(
    fc.property(fc.string(), (host) => {
      try {
        return /^https?:$/.test(ollamaUrl(host).protocol);
      } catch (error) {
        return error instanceof RigbookError;
      }
    }),
  );
});
