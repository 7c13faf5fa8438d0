/** A thread that answers as Ollama does, at once and without a model. */
import { hash } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { parentPort, workerData } from 'node:worker_threads';
import { MODEL, replyAbout } from './study.ts';

export interface ServerSetup {
  /** A line for every four characters, about what Ollama sends, where a request asks for a stream. */
  tokenByToken?: boolean;
  /** How long each reply takes. */
  delayMs?: number;
  /** Models in place of the usual one. The later ones get more towns right. */
  models?: string[];
}

/** What it has been asked since it last told. */
export interface Asked {
  questions: number;
  lastRequest: string;
}

interface Chat {
  model?: string;
  messages?: { role: string; content: string }[];
  tools?: unknown[];
  stream?: boolean;
}

const { tokenByToken, delayMs, models } = workerData as ServerSetup;
const TAG = { name: MODEL, model: MODEL, size: 1, size_vram: 1, digest: 'a'.repeat(64), details: {} };
const TAGS = models?.map((name) => ({ ...TAG, name, model: name })) ?? [TAG];
const CARD = {
  modelfile: `FROM sha256-${'b'.repeat(64)}\n`,
  template: '{{ .Prompt }}',
  capabilities: ['completion', 'tools'],
};
let asked: Asked = { questions: 0, lastRequest: '' };
let loaded: string | null = null;

function line(content: string, ending: object = { done: false }): string {
  const message = { role: 'assistant', content };
  return `${JSON.stringify({ model: MODEL, created_at: uniqueTime(), message, ...ending })}\n`;
}

/** To the microsecond or finer, as Ollama's are, so that no two replies are the same bytes. */
function uniqueTime(): string {
  return new Date().toISOString().replace('Z', `${String(process.hrtime.bigint()).slice(-6)}Z`);
}

function chat(request: string): string {
  const { model = MODEL, messages = [], stream = true, tools } = JSON.parse(request) as Chat;
  if (tools) {
    loaded = model;
    const call = nextCall(messages, request);
    const message = {
      role: 'assistant',
      content: call ? '' : 'Done.',
      tool_calls: call && [{ function: call }],
    };
    return `${JSON.stringify({ model: MODEL, created_at: uniqueTime(), message, done: true, done_reason: 'stop' })}\n`;
  }
  const town = /Town\d+/.exec(messages.at(-1)?.content ?? '')?.[0];
  loaded = messages.length > 0 ? model : null;
  if (town === undefined) return line('', { done: true, done_reason: 'unload' });
  asked = { questions: asked.questions + 1, lastRequest: request };
  const reply =
    models && isMistaken(request, models.indexOf(model) / models.length) ? '{}' : replyAbout(town);
  const ending = {
    done: true,
    done_reason: 'stop',
    total_duration: 512_000_000,
    load_duration: 12_000_000,
    prompt_eval_count: 80,
    prompt_eval_duration: 100_000_000,
    eval_count: 13,
    eval_duration: 400_000_000,
  };
  if (!stream || !tokenByToken) return line(reply, ending);
  return (reply.match(/.{1,4}/g) ?? []).map((token) => line(token)).join('') + line('', ending);
}

/** By chance, but always alike for one request. `rank` runs from 0 to 1. */
function isMistaken(request: string, rank: number): boolean {
  return hash('sha256', request, 'buffer').readUInt8() / 256 > 0.3 + 0.6 * rank;
}

/** An agent that is told "Count to N." calls `add` N times. */
function nextCall(
  messages: NonNullable<Chat['messages']>,
  request: string,
): { name: string; arguments: object } | undefined {
  asked = { questions: asked.questions + 1, lastRequest: request };
  const wanted = Number(
    /Count to (\d+)/.exec(messages.find(({ role }) => role === 'user')?.content ?? '')?.[1],
  );
  const made = messages.filter(({ role }) => role === 'tool').length;
  return made < wanted ? { name: 'add', arguments: { note: `step ${made + 1}` } } : undefined;
}

/** The same agent, for a peer that speaks only OpenAI's protocol. */
function completion(request: string): string {
  const call = nextCall((JSON.parse(request) as Chat).messages ?? [], request);
  const calls = call && [
    { id: uniqueTime(), type: 'function', function: { ...call, arguments: JSON.stringify(call.arguments) } },
  ];
  const choice = {
    index: 0,
    finish_reason: call ? 'tool_calls' : 'stop',
    message: { role: 'assistant', content: call ? '' : 'Done.', tool_calls: calls },
  };
  return JSON.stringify({
    id: 'instant',
    object: 'chat.completion',
    created: 0,
    model: MODEL,
    choices: [choice],
  });
}

function answer({ url }: IncomingMessage, body: string): string | null {
  if (url === '/api/chat') return chat(body);
  if (url === '/v1/chat/completions') return completion(body);
  if (url === '/api/version') return JSON.stringify({ version: '0.24.0' });
  if (url === '/api/tags') return JSON.stringify({ models: TAGS });
  if (url === '/api/ps') return JSON.stringify({ models: TAGS.filter(({ name }) => name === loaded) });
  return url === '/api/show' ? JSON.stringify(CARD) : null;
}

const server = createServer((request, response) => {
  let body = '';
  request.setEncoding('utf8').on('data', (text: string) => (body += text));
  request.on('end', () => {
    const text = answer(request, body);
    const send = (): unknown =>
      response.writeHead(text === null ? 404 : 200, { 'content-type': 'application/json' }).end(text);
    if (delayMs && request.url === '/api/chat') setTimeout(send, delayMs);
    else send();
  });
});
server.listen(0, '127.0.0.1', () => parentPort?.postMessage(server.address()));
parentPort?.on('message', () => {
  parentPort?.postMessage(asked);
  asked = { ...asked, questions: 0 };
});
