// Inference alone, on Rigbook's own ONNX Runtime: node bare-loop.js MODEL TOKENS BATCH ORDER.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { batchesOf } from './batches.js';

const [folder, file, batch, order] = process.argv.slice(2);
const inputs = JSON.parse(readFileSync(file, 'utf8'));
const session = await InferenceSession.create(join(folder, 'model.onnx'));

const began = performance.now();
const logits = [];
for (const { indices, shape, feeds } of batchesOf(inputs, Number(batch), order)) {
  const tensors = session.inputNames.map((name) => [name, new Tensor('int64', feeds[name], shape)]);
  const { data } = (await session.run(Object.fromEntries(tensors))).logits;
  for (const [row, index] of indices.entries()) logits[index] = data[(row * data.length) / indices.length];
}
console.log(JSON.stringify({ logits, workSeconds: (performance.now() - began) / 1000 }));
