import { refused } from '../base/errors.ts';
import { parseJsonBytes } from '../base/json.ts';
import type { RecordedOutput } from '../protocols/external/shapes.ts';
import type { Driver } from './driver.ts';

export function readRecorded(response: Uint8Array): RecordedOutput {
  return parseJsonBytes<RecordedOutput>(response);
}

/** A model that another tool measured. Its responses are what that tool wrote down. */
export const external: Driver<unknown, unknown, RecordedOutput> = {
  decode: readRecorded,
  mayQuote: () => true,
  open: ({ name }) =>
    Promise.reject(refused(`${name} was measured by another tool.`, 'Measure it again with that tool.')),
};
