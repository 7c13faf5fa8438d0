import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOllamaReply } from '../../../main/subjects/ollama/reply.ts';

const lines = (chunks) => Buffer.from(chunks.map((chunk) => `${JSON.stringify(chunk)}\n`).join(''));
const pieces = fc.array(fc.string({ unit: 'binary' }), { minLength: 1 });
const stream = (contents) =>
  lines([
    ...contents.map((content) => ({ message: { content }, done: false })),
    { done: true, done_reason: 'stop' },
  ]);

test('a stream is read back as the text that was sent', async () => {
  await fc.assert(
    fc.property(pieces, (contents) => {
      expect(readOllamaReply(stream(contents))).toMatchObject({
        state: 'whole',
        output: { content: contents.join('') },
      });
    }),
  );
});

test('no part of a stream passes for a whole reply', async () => {
  await fc.assert(
    fc.property(pieces, fc.nat(), (contents, cut) => {
      const body = stream(contents);
      expect(['torn', 'unended']).toContain(readOllamaReply(body.subarray(0, cut % (body.length - 1))).state);
    }),
  );
});

test('chunks of any shape give text', async () => {
  const any = fc.jsonValue();
  const chunk = fc.record({
    done: fc.boolean(),
    message: fc.oneof(any, fc.record({ content: any, tool_calls: fc.array(any) })),
  });
  await fc.assert(
    fc.property(
      fc.array(fc.oneof(chunk, any)),
      (chunks) => typeof readOllamaReply(lines(chunks)).output.content === 'string',
    ),
  );
});
