import type { AttemptStatus } from '../base/cells.ts';
import type { ChatInput } from '../base/chat.ts';
import { bytesText, canonicalJson, jsonBytes } from '../base/json.ts';
import type { Subject } from '../base/rig.ts';
import type { RowInput } from '../base/rows.ts';
import type { OllamaSettings } from '../protocols/chat/models.ts';
import type { RecordedSettings, RuleSettings } from './baselines/settings.ts';
import { parseObject, type Reading } from './chat/wire.ts';
import { readRecorded } from './external.ts';
import { judgeInput, type JudgeSettings } from './judge/settings.ts';
import { readOllamaReply } from './ollama/reply.ts';
import { chatRequest } from './ollama/request.ts';
import { readCompletion } from './openai/reply.ts';
import { completionRequest } from './openai/request.ts';

/** What can be checked of a subject's stored attempts without the subject. */
export interface Audit {
  /** Whether a request holds this input. Absent where that takes the model's files, such as its tokenizer. */
  asks?: (request: Uint8Array, input: unknown) => boolean;
  /** The status that a response shows. Absent where responses do not tell. */
  statusOf?: (response: Uint8Array) => AttemptStatus;
}

/** Fields of a request that steer the transport. A release may change them, and old runs must still verify. */
const TRANSPORT = ['stream', 'stream_options', 'keep_alive'];

export function auditOf({ driver, settings }: Subject): Audit {
  const { model } = settings as OllamaSettings;
  switch (driver) {
    case 'ollama':
      return chatAudit(readOllamaReply, (input) => JSON.stringify(chatRequest(model, input as ChatInput)));
    case 'judge':
      return chatAudit(readOllamaReply, (row) =>
        JSON.stringify(chatRequest(model, judgeInput(settings as JudgeSettings, row as RowInput))),
      );
    case 'openai':
      return chatAudit(readCompletion, (input) => completionRequest(model, input as ChatInput));
    case 'rule':
    case 'probe':
      return rowAudit((row) => row[(settings as Pick<RuleSettings, 'field'>).field] ?? '');
    case 'recorded':
      return rowAudit((row) => String(row.recorded?.[(settings as RecordedSettings).column]));
    case 'external':
      return {
        asks: (request, input) => Buffer.compare(request, jsonBytes(input)) === 0,
        statusOf: (response) => (readRecorded(response).truncated ? 'truncated' : 'done'),
      };
    case 'onnx':
      return { statusOf: () => 'done' };
    default:
      return {};
  }
}

function chatAudit(read: (body: Uint8Array) => Reading, requestOf: (input: unknown) => string): Audit {
  const substance = (request: string): string =>
    canonicalJson(
      Object.fromEntries(
        Object.entries(parseObject(request) ?? {}).filter(([key]) => !TRANSPORT.includes(key)),
      ),
    );
  return {
    asks(request, input) {
      const [sent, expected] = [bytesText(request), requestOf(input)];
      return sent === expected || substance(sent) === substance(expected);
    },
    statusOf(response) {
      const { state } = read(response);
      if (state === 'whole') return 'done';
      return state === 'cut' || state === 'unended' ? 'truncated' : 'error';
    },
  };
}

function rowAudit(textOf: (row: RowInput) => string): Audit {
  return {
    asks: (request, row) => Buffer.from(textOf(row as RowInput)).equals(request),
    statusOf: () => 'done',
  };
}
