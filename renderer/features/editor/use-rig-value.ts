import { useMemo, useState } from 'react';
import type { Document } from 'yaml';
import type { JsonObject } from '../../../main/base/json.ts';
import type { RigKey } from '../../../main/rig/json-schema.ts';
import { useApi } from '../../client/api.ts';
import { textOf } from './forms/form.ts';
import { rigValue } from './yaml/outline.ts';

/** The last value that parsed, so that the forms stay put while a line is half typed, and its kind's keys. */
export function useRigValue(document: Document): { rig: JsonObject; sound: boolean; keys: RigKey[] } {
  const value = useMemo(() => rigValue(document), [document]);
  const [rig, setRig] = useState(value ?? {});
  if (value && value !== rig) setRig(value);
  const keys = useApi('rigKeys', { kind: textOf(rig.kind) }, { follows: 'nothing', staleTime: Infinity });
  return { rig: value ?? rig, sound: value !== null, keys: keys.data ?? [] };
}
