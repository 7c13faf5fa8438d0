import type { z } from 'zod';
import type { Finding } from '../../../base/findings.ts';
import type { Complain } from '../../complaint.ts';
import { TOOLS_MARK } from './render.ts';
import type { toolUseShape } from './schema.ts';

type ToolUse = z.infer<z.ZodObject<typeof toolUseShape>>;

export function checkToolUse(rig: ToolUse, complain: Complain): void {
  if (rig.interface === 'prompt' && !TOOLS_MARK.test(rig.system)) {
    throw complain(
      ['system'],
      'The system prompt does not show the tools to the model.',
      'Write {{tools}} where their list belongs, or set `interface: native`.',
    );
  }
  if (new Set(Object.values(rig.reply)).size < 3) {
    throw complain(['reply'], 'Two keys of the reply have the same name.', 'Give each its own.');
  }
  if (!rig.result_message.includes('{{result}}')) {
    throw complain(
      ['result_message'],
      'The message leaves the result out.',
      'Write {{result}} where it belongs.',
    );
  }
}

export function unusedToolsMark(rig: ToolUse): Finding[] {
  if (rig.interface !== 'native' || !TOOLS_MARK.test(rig.system)) return [];
  return [
    {
      code: 'prompt-not-native',
      level: 'warning',
      message: 'The system prompt was written for `interface: prompt`. Its {{tools}} is left empty.',
      remedy: 'Remove {{tools}} and any demand for a JSON reply: a call written as text earns nothing here.',
      at: ['system'],
    },
  ];
}
