import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadRigText } from '../../main/rig/load.ts';
import { firstRef } from '../support/first-release.ts';
import { fixture } from '../support/workspace.ts';

const conversation = (via, system) => `
rigbook: 1
kind: restraint
study: s
interface: ${via}
system: "${system}"
generation: {temperature: 0.7}
models:
  - a
  - {name: b, model: a, generation: {think: true}}
  - {name: c, openai: {url: "http://localhost:1/v1", api_key_env: KEY}}
tools:
  - name: restart
    description: Restarts a host.
    arguments:
      - {name: host, description: Its name., guard: {allowed: [web], pattern: "[a-z]+"}}
      - {name: mode, description: How., required: false, schema: {enum: [soft, hard]}}
situations:
  - id: failed
    turns:
      - user: Restart it.
      - assistant: Which?
      - user: shop
      - {call: {tool: restart, arguments: {host: shop}}, result: {error: unknown}}
    ask: {tool: restart, missing: host}
  - {id: bare, system: Be brief., tools: [], user: Sing., decline: {}}
gate: [failed]
`;

const DETERMINISM = `
rigbook: 1
kind: determinism
study: s
models: [a]
system: Be brief.
prompts: [{id: greet, user: Grüß mich.}]
settings: [{id: greedy}, {id: sampled, generation: {temperature: 0.8}}]
`;

// Locked studies hold these hashes. If one fails, an unchanged rig would ask its author for a reason:
// undo the change to a default or to the rendering, or add a hash version and keep this one.
test.each([
  [
    'the study',
    readFileSync(fixture('restraint/rig.yaml'), 'utf8'),
    '88e2ffbb43b875535f45657bbced58479aa1570fda09957e2eb4a6bc89f249a6',
  ],
  [
    'turns in the prompt',
    conversation('prompt', '{{tools}}'),
    '972190a790626a57759bf02e7130210a76dc8e184027cfb45cfa2f46238dfc4d',
  ],
  [
    'native turns',
    conversation('native', ''),
    '979ee20de87d2ce299c6de78a0ed329420598f3cba05a175868f753d8707e2e3',
  ],
  ['determinism', DETERMINISM, 'bb0c7e701d3c4f4aa39f00feda781bd7b0f8a848ae064f0c8b5621e5a148c19d'],
])('version 1 of the hash of %s stays as released', async (_, text, hash) => {
  expect(await firstRef(await loadRigText(text, 'rig.yaml', {}))).toMatchObject({ hashVersion: 1, hash });
});
