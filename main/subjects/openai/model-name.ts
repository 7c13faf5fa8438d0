/** Servers often name a model by its path, which must not be published. */

/** A hub name stays whole. */
export function fileName(name: string): string {
  const isPath = /^([/~.\\]|\w:[\\/])|\.gguf$/.test(name);
  return isPath ? (name.split(/[\\/]/).findLast(Boolean) ?? '') : name;
}

/** Within a JSON string its quotes would be escaped, so this never matches what a model wrote. */
const MODEL_FIELD = /("model"\s*:\s*")((?:[^"\\]|\\.)*[\\/](?:[^"\\]|\\.)*)(?=")/g;

/** A body with only the file's name in each `model` field. It is the same object if none held a path. */
export function withoutModelPath(body: Buffer): Buffer {
  // Latin-1 maps bytes to characters one to one, so all other bytes stay as they came.
  const text = body.toString('latin1');
  const plain = text.replace(MODEL_FIELD, (_, key: string, name: string) => key + fileName(name));
  return plain === text ? body : Buffer.from(plain, 'latin1');
}
