import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Server-sent events with these deltas. */
export function completion(deltas, { finish = 'stop', usage, model = 'm' } = {}) {
  const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: finish }];
  const chunks = [
    ...choices.map((choice) => ({ model, choices: [choice] })),
    ...(usage ? [{ model, choices: [], usage }] : []),
  ];
  return chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
}

/** An OpenAI-compatible server for one test. `answer(body, path)` gives a body, or `{status, headers, body}`. */
export async function startScriptedOpenai(answer, models = [{ id: 'm' }]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.url === '/v1/models') return response.end(JSON.stringify({ data: models }));
    if (request.method === 'GET') return response.writeHead(404).end();
    const body = await json(request);
    requests.push({ body, at: performance.now() });
    const given = answer(body, request.url);
    const { status = 200, headers, body: text } = typeof given === 'string' ? { body: given } : given;
    response.writeHead(status, headers).end(text);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
