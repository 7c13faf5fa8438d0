import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchLineStarts } from '../../main/base/line-starts.ts';

const text = fc.string({ unit: fc.constantFrom('a', ':', ' ', '\n', '\r', '👍'), maxLength: 30 });

test.each([' *a:', String.raw`a\s*:\s*`, String.raw`\s+`, '[^:]+'])(
  'finds what a look behind for the line feed finds: %s',
  async (source) => {
    const found = (matches) => [...matches].map((match) => [match.index, match[0]]);
    const sticky = new RegExp(source, 'uy');
    await fc.assert(
      fc.property(text, (one) => {
        expect(found(matchLineStarts(one, sticky))).toEqual(
          found(one.matchAll(new RegExp(`(?<![^\\n])${source}`, 'gu'))),
        );
      }),
    );
  },
);
