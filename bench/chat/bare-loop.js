// The least that a durable measurement can do: ask, append the reply to a file, and sync it.
import { fsyncSync, openSync, writeSync } from 'node:fs';

const [url, body, cells, file] = process.argv.slice(2);
const log = openSync(file, 'w');
for (let cell = 0; cell < Number(cells); cell++) {
  const response = await fetch(`${url}/api/chat`, { method: 'POST', body });
  writeSync(log, `${body}\n${await response.text()}`);
  fsyncSync(log);
}
