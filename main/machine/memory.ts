/** Below this, a collection would cost a small run more time than the memory is worth. */
const WORTH_RETURNING_BYTES = 300_000_000;

/**
 * Gives the system back what the last step took. The engine keeps its emptied pages until it is told that
 * memory is low, so they would add to the peak of the next.
 */
export async function returnFreeMemory(): Promise<void> {
  if (process.memoryUsage.rss() < WORTH_RETURNING_BYTES) return;
  // In this process only; no port is opened.
  const { Session } = await import('node:inspector/promises');
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
}
