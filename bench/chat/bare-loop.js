// The least that a durable measurement can do: ask, append the reply to a file, and sync it.
import { once } from 'node:events';
import { fsyncSync, openSync, writeSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';

const [client, server, body, cells, file] = process.argv.slice(2);
const url = `${server}/api/chat`;
const ask = {
  fetch: async () => (await fetch(url, { method: 'POST', body })).text(),
  http: async () => text((await once(request(url, { method: 'POST' }).end(body), 'response'))[0]),
}[client];

const log = openSync(file, 'w');
for (let cell = 0; cell < Number(cells); cell++) {
  writeSync(log, `${body}\n${await ask()}`);
  fsyncSync(log);
}
