import type { UseQueryResult } from '@tanstack/react-query';
import type { Machine } from '../../../main/base/machine.ts';
import { useApi } from '../../app/api.ts';

/** A fingerprint starts several programs, so it is taken once and kept. */
export function useThisMachine(): UseQueryResult<Machine> {
  return useApi('machine', {}, { follows: 'nothing', staleTime: Infinity, gcTime: Infinity });
}
