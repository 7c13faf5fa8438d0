/** A reading, or why there is none. The reason is published, so it never quotes the system's error. */
export type Probed<T> = { value: T; unknown?: never } | { value: null; unknown: string };

export async function probe<T>(read: () => Promise<T>, limitMs: number): Promise<Probed<T>> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<Probed<T>>((resolve) => {
    timer = setTimeout(() => resolve({ value: null, unknown: 'the probe took too long' }), limitMs);
  });
  try {
    return await Promise.race([read().then((value) => ({ value })), late]);
  } catch {
    return { value: null, unknown: 'the probe failed' };
  } finally {
    clearTimeout(timer);
  }
}
