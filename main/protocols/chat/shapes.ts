import type { ChatInput, ChatOutput, Generation } from '../../base/chat.ts';
import type { Shapes } from '../../base/rig.ts';

/** What all kinds that ask language models have in common. */
export interface ChatShapes extends Shapes {
  stimulus: { builder?: number; generation: Generation };
  analysis: { grader: number };
  disclosures: null;
  input: ChatInput;
  output: ChatOutput;
}
