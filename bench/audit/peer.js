// The audit in Transformers.js: node peer.js MODEL TEXTS BATCH ORDER, in the folder where that is installed.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { batchesOf } from './batches.js';

const installed = createRequire(join(process.cwd(), 'package.json'));
const { AutoModelForSequenceClassification, AutoTokenizer, Tensor, env } =
  installed('@huggingface/transformers');
env.allowRemoteModels = false;

const [folder, file, batch, order] = process.argv.slice(2);
const { parts, texts } = JSON.parse(readFileSync(file, 'utf8'));
const tokenizer = await AutoTokenizer.from_pretrained(folder);
const model = await AutoModelForSequenceClassification.from_pretrained(folder, {
  subfolder: '',
  dtype: 'fp32',
});
const [start, separator] = tokenizer.encode('');
const pair = tokenizer.encode('a', { text_pair: 'a' });
const between = pair.slice(1, -1).filter((id) => id === separator);

function cut(ids, { budget, keep }) {
  if (ids.length <= budget || keep === 'head') return ids.slice(0, budget);
  return [...ids.slice(0, budget / 2), ...ids.slice(-budget / 2)];
}

const began = performance.now();
const inputs = texts.map((fields) => [
  start,
  ...fields.flatMap((text, index) => [
    ...cut(tokenizer.encode(text, { add_special_tokens: false }), parts[index]),
    ...(index === fields.length - 1 ? [separator] : between),
  ]),
]);
const logits = [];
for (const { indices, shape, feeds } of batchesOf(inputs, Number(batch), order)) {
  const tensors = Object.entries(feeds).map(([name, data]) => [name, new Tensor('int64', data, shape)]);
  const rows = (await model(Object.fromEntries(tensors))).logits.tolist();
  for (const [row, index] of indices.entries()) logits[index] = rows[row][0];
}
console.log(JSON.stringify({ logits, workSeconds: (performance.now() - began) / 1000 }));
