import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { replaceFile, streamToFile } from '../../main/install/replace-file.ts';
import { createWorkspace } from '../support/workspace.ts';

function newUser() {
  const user = createWorkspace();
  onTestFinished(user.remove);
  return user;
}

describe.each([
  ['replaceFile', replaceFile],
  ['streamToFile', (path, text) => streamToFile(path, () => [text])],
])('%s', (_name, write) => {
  test.each([0o600, 0o666])('writes through a link and keeps the mode %d', async (mode) => {
    const user = newUser();
    chmodSync(user.write('file', 'old'), mode);
    symlinkSync('file', user.path('link'));
    await write(user.path('link'), 'new');
    expect([user.read('file'), statSync(user.path('file')).mode & 0o777]).toEqual(['new', mode]);
    expect(lstatSync(user.path('link')).isSymbolicLink()).toBe(true);
  });
});

test('a stream that breaks or is not approved leaves the earlier file, and nothing else', async () => {
  const user = newUser();
  const file = user.write('file', 'old');
  const refuse = () => {
    throw new Error('refused');
  };
  await expect(streamToFile(file, () => Iterator.from(['new']).map(refuse))).rejects.toThrow('refused');
  await expect(streamToFile(file, () => ['new'], refuse)).rejects.toThrow('refused');
  expect([readdirSync(user.dir), user.read('file')]).toEqual([['file'], 'old']);
});

test('a stream does not take the place of a pipe', async () => {
  const pipe = newUser().path('pipe');
  execFileSync('mkfifo', [pipe]);
  await expect(streamToFile(pipe, () => ['new'])).rejects.toMatchObject({ failure: 'bad-input' });
  expect(statSync(pipe).isFIFO()).toBe(true);
});
