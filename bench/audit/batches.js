/** Batches of token inputs, each with its indices and its int64 feeds, padded on the right. */
export function* batchesOf(inputs, size, order) {
  const queue = [...inputs.keys()];
  if (order === 'length') queue.sort((left, right) => inputs[left].length - inputs[right].length);
  for (let first = 0; first < queue.length; first += size) {
    const indices = queue.slice(first, first + size);
    const length = Math.max(...indices.map((index) => inputs[index].length));
    const [ids, mask, types] = [1, 2, 3].map(() => new BigInt64Array(indices.length * length));
    for (const [row, index] of indices.entries()) {
      ids.set(inputs[index].map(BigInt), row * length);
      mask.fill(1n, row * length, row * length + inputs[index].length);
    }
    const feeds = { input_ids: ids, attention_mask: mask, token_type_ids: types };
    yield { indices, shape: [indices.length, length], feeds };
  }
}
