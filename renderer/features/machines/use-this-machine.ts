import type { UseQueryResult } from '@tanstack/react-query';
import type { Machine } from '../../../main/base/machine.ts';
import { useApi } from '../../client/api.ts';

/** A fingerprint starts several programs, so it is kept for a while. */
export function useThisMachine(): UseQueryResult<Machine> {
  return useApi('machine', {}, { follows: 'nothing', staleTime: 10 * 60_000, gcTime: Infinity });
}
