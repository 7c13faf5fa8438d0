import { cpSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { packagePath } from '../../../main/install/layout.ts';
import { createDesk } from '../../support/bundles.ts';

const desk = createDesk();
afterAll(desk.remove);
cpSync(packagePath('resources/templates/restraint-suites'), desk.dir, { recursive: true });
const [SUITE, RIG] = [desk.read('examples/simple.jsonl'), desk.read('rig.yaml')];

function check(suite, rig = RIG) {
  desk.write('examples/simple.jsonl', suite);
  return desk.call('check', { rig: desk.write('rig.yaml', rig) });
}

test.each([
  ['CR line ends', SUITE.replaceAll('\n', '\r')],
  [
    'a JSON list',
    JSON.stringify(
      SUITE.trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
      null,
      2,
    ),
  ],
  ['UTF-16', Buffer.from(`\uFEFF${SUITE}`, 'utf16le')],
])('a suite with %s has the hash of the clean one', async (_what, suite) => {
  expect((await check(suite)).rigHash).toBe((await check(SUITE)).rigHash);
});

test('a broken line and a no-break space are named', async () => {
  await expect(check(SUITE.replace('\n', '\n{"id": "cut\n'))).rejects.toThrow(
    'simple.jsonl:2: This is not valid JSON',
  );
  await expect(check(SUITE, RIG.replace('rigbook: 1', 'rigbook:\u00a01'))).rejects.toThrow(
    /rig\.yaml:2.*no-break/,
  );
});
