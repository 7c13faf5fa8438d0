import type { RowInput, ScoreOutput } from '../../base/rows.ts';
import type { Driver } from '../driver.ts';
import { describeLogits, describeRequest } from './raw.ts';
import { decodeScore } from './score.ts';
import type { OnnxSettings } from './settings.ts';

export const onnx: Driver<OnnxSettings, RowInput, ScoreOutput> = {
  decode: decodeScore,
  show: (bytes, side) =>
    side === 'response' ? describeLogits(bytes) : describeRequest(bytes, (ids) => ids.join(' ')),
  open: async (subject, context) => (await import('./session.ts')).openSession(subject, context),
};
