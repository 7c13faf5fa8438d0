import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { publishedFiles } from '../../../main/rig/datasets/published.ts';
import { createWorkspace } from '../../support/workspace.ts';

const CONTENT = { 'x-traj/a.json': '[{"a":1}]', 'x-traj/b.json': '[{"b":2}]', 'y-traj/c.json': '[{"c":3}]' };
let workspace, server, catalogue, answer, asked, progress, stop;

beforeEach(async () => {
  [workspace, asked, progress, stop] = [createWorkspace(), [], [], new AbortController()];
  answer = (response, content) => response.end(content);
  server = createServer((request, response) => {
    asked.push(request.url);
    answer(response, CONTENT[request.url.slice(1)]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const files = Object.entries(CONTENT).map(([path, content]) => ({
    path,
    part: path[0],
    sha256: createHash('sha256').update(content).digest('hex'),
  }));
  catalogue = [
    { name: 'toy', address: `http://127.0.0.1:${server.address().port}/`, subfolder: 'Toy', files },
  ];
});

afterEach(() => {
  server.close().closeAllConnections();
  workspace.remove();
});

function fetchFiles(files, folder) {
  const context = { home: workspace.home, signal: stop.signal, onDownload: (...step) => progress.push(step) };
  return publishedFiles('toy', { files, folder }, context, catalogue);
}

const keptFiles = () =>
  readdirSync(workspace.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

test('downloads parts, paths and base names once each', async () => {
  const paths = await fetchFiles(['c.json', 'x', 'x-traj/a.json']);
  expect(paths.map((path) => basename(path))).toEqual(['c.json', 'a.json', 'b.json']);
  expect(progress[0]).toEqual(['c.json', 9, 9]);
  await fetchFiles([]);
  expect(asked).toHaveLength(3);
});

test('replaces a cached file that was changed', async () => {
  const [path] = await fetchFiles(['y']);
  writeFileSync(path, '[]');
  await fetchFiles(['y']);
  expect(readFileSync(path, 'utf8')).toBe(CONTENT['y-traj/c.json']);
});

test.each([
  [
    'breaks off',
    (response) => response.writeHead(200, { 'content-length': 9 }).write('[{', () => response.destroy()),
    'failed',
  ],
  ['delivers another file', (response) => response.end('[]'), 'SHA-256'],
  ['refuses', (response) => response.writeHead(503).end(), '503'],
  ['is stopped', (response) => response.write('[{', () => stop.abort()), 'stopped'],
])('leaves no file when the download %s', async (_, fault, message) => {
  answer = fault;
  await expect(fetchFiles(['y'])).rejects.toMatchObject({
    failure: 'unfinished',
    message: expect.stringContaining(message),
  });
  expect(keptFiles()).toEqual([]);
});

test('takes files from a folder in any of its layouts, and checks them', async () => {
  const paths = [
    workspace.write('Toy/x-traj/a.json', CONTENT['x-traj/a.json']),
    workspace.write('b.json', CONTENT['x-traj/b.json']),
  ];
  expect(await fetchFiles(['x'], workspace.dir)).toEqual(paths);
  await expect(fetchFiles(['y'], workspace.dir)).rejects.toThrow('neither y-traj/c.json nor c.json');
  workspace.write('y-traj/c.json', '[]');
  await expect(fetchFiles(['y'], workspace.dir)).rejects.toThrow('not the file that toy published');
  expect(asked).toEqual([]);
});

test('suggests the name that was meant', async () => {
  await expect(fetchFiles(['a.jsn'])).rejects.toThrow('Did you mean "a.json"?');
});
