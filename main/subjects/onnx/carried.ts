import { digestOf } from '../../base/hash.ts';
import type { JsonObject } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import type { EarlierAnswers } from '../driver.ts';
import type { Pool } from './pool.ts';
import { decodeLogits } from './raw.ts';

/** Of a logit. Another batch size or thread count moves the last bits. */
const TOLERANCE = 1e-4;

export type Carrier = (request: Uint8Array) => { response: Uint8Array; facts: JsonObject } | null;

/** Null unless the sample comes out as before. Its cells get the answers of this check, and say so. */
export async function carrierOf(pool: Pool, earlier: EarlierAnswers | undefined): Promise<Carrier | null> {
  if (!earlier) return null;
  const checked = new Map<string, Uint8Array>();
  const agreed = await Promise.all(
    earlier.sample.map(async ({ request, response }) => {
      const [answer] = await pool.run({ requests: [request], batch: 1 });
      if (!(answer instanceof Uint8Array)) return false;
      checked.set(digestOf(request), answer);
      const [now, then] = [decodeLogits(answer).flat(), decodeLogits(response).flat()];
      return (
        now.length === then.length &&
        now.every((logit, index) => Math.abs(logit - at(then, index)) <= TOLERANCE)
      );
    }),
  );
  if (agreed.includes(false)) return null;
  return (request): ReturnType<Carrier> => {
    const fresh = checked.get(digestOf(request));
    if (fresh) return { response: fresh, facts: { spotCheck: true } };
    const response = earlier.responseTo(request);
    return response && { response, facts: { carried: earlier.run } };
  };
}
