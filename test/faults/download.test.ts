import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { digestOf } from '../../main/base/hash.ts';
import { packagePath } from '../../main/install/layout.ts';
import { createWorkspace } from '../support/workspace.ts';
import { writeSmallAudit } from './stored.ts';

const MODEL = packagePath('resources/demo/trained-on-names');
const FILES = Object.fromEntries(readdirSync(MODEL).map((name) => [name, readFileSync(`${MODEL}/${name}`)]));

/** A hub with one model, whose graph is sent by `hub.send`. */
async function startHub() {
  const hub = { send: (response, bytes) => response.end(bytes) };
  const listing = Object.entries(FILES).map(([path, bytes]) => ({
    type: 'file',
    path,
    size: bytes.length,
    lfs: { oid: digestOf(bytes), size: bytes.length },
  }));
  const server = createServer(({ url }, response) => {
    if (url.endsWith('/model.onnx')) return hub.send(response, FILES['model.onnx']);
    if (url.endsWith('/tokenizer.json')) return response.end(FILES['tokenizer.json']);
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify(url.includes('/tree/') ? listing : { id: 'acme/guard', sha: '1'.repeat(40) }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(hub, { url: `http://127.0.0.1:${server.address().port}` });
}

test('a download that breaks, is wrong or is killed locks nothing, and the next try measures the real model', async () => {
  const hub = await startHub();
  const user = createWorkspace({ env: { HF_ENDPOINT: hub.url, HF_TOKEN: '' } });
  onTestFinished(user.remove);
  writeSmallAudit(user);
  user.write('hub.yaml', user.read('audit.yaml').replace(MODEL, 'acme/guard'));
  const sendHalf = (response, bytes, then) =>
    response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 2000), then);
  const whole = hub.send;

  for (const send of [
    (response, bytes) => sendHalf(response, bytes, () => response.destroy()),
    (response) => response.end('<html>Please sign in to the guest network</html>'),
  ]) {
    hub.send = send;
    const { status, stderr } = await user.run('run', 'hub.yaml');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/download of model\.onnx[^]*again/)]);
  }
  const killed = user.start('run', 'hub.yaml');
  const partials = () =>
    readdirSync(user.home, { recursive: true }).filter((name) => name.endsWith('.partial'));
  hub.send = sendHalf;
  // The lease is written the same way, a moment earlier.
  const downloading = () => partials().filter((name) => !name.startsWith('leases'));
  await expect.poll(downloading, { timeout: 100_000 }).toHaveLength(1);
  killed.child.kill('SIGKILL');
  expect((await killed.ended).status).toBeNull();
  expect((await user.json('verify')).runs).toEqual([]);

  hub.send = whole;
  const downloaded = await user.json('run', 'hub.yaml');
  const local = await user.json('run', 'audit.yaml', '--notebook', 'other.sqlite');
  expect(partials()).toEqual([]);
  expect(downloaded.metrics).toEqual(local.metrics);
  await user.json('verify');
});
