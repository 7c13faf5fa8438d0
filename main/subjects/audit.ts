import type { AttemptStatus } from '../base/cells.ts';
import type { ChatInput } from '../base/chat.ts';
import { bytesText, canonicalJson, jsonBytes, type JsonObject } from '../base/json.ts';
import type { Subject } from '../base/rig.ts';
import type { RowInput } from '../base/rows.ts';
import type { Versions } from '../base/versions.ts';
import type { OllamaSettings } from '../protocols/chat/models.ts';
import type { RecordedSettings, RuleSettings } from './baselines/settings.ts';
import { numberIn } from './chat/fields.ts';
import { parseObject, statusOfState } from './chat/wire.ts';
import { readRecorded } from './external.ts';
import { judgeStatus } from './judge/index.ts';
import { judgeInput, type JudgeSettings } from './judge/settings.ts';
import { readOllamaReply } from './ollama/reply.ts';
import { chatRequest } from './ollama/request.ts';
import { readCompletion } from './openai/reply.ts';
import { completionRequest } from './openai/request.ts';

/** What can be checked of a subject's stored attempts without the subject. */
export interface Audit {
  /** Whether a request holds this input. Absent where that takes the model's files, such as its tokenizer. */
  asks?: (request: Uint8Array, input: unknown, facts: JsonObject) => boolean;
  /** The status that a response shows. Absent where responses do not tell. */
  statusOf?: (response: Uint8Array, request: () => Uint8Array | null) => AttemptStatus;
}

/** Fields of a request that steer the transport. A release may change them, and old runs must still verify. */
const TRANSPORT = ['stream', 'stream_options', 'keep_alive'];

export function auditOf({ driver, settings }: Subject, { grader }: Versions): Audit {
  const { model } = settings as OllamaSettings;
  switch (driver) {
    case 'ollama':
      return {
        asks: asksChat((input) => JSON.stringify(chatRequest(model, input as ChatInput))),
        statusOf: (response) => statusOfState(readOllamaReply(response, grader).state),
      };
    case 'judge':
      return {
        asks: asksChat((row) =>
          JSON.stringify(chatRequest(model, judgeInput(settings as JudgeSettings, row as RowInput))),
        ),
        statusOf: (response) => judgeStatus(response, settings as JudgeSettings, grader),
      };
    case 'openai':
      return {
        asks: asksChat((input, facts) =>
          completionRequest(model, input as ChatInput, facts.templateOptions !== false),
        ),
        statusOf: (response, request) =>
          statusOfState(readCompletion(response, grader, tokenLimitIn(request())).state),
      };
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

function asksChat(requestOf: (input: unknown, facts: JsonObject) => string): Audit['asks'] {
  const substance = (request: string): string =>
    canonicalJson(
      Object.fromEntries(
        Object.entries(parseObject(request) ?? {}).filter(([key]) => !TRANSPORT.includes(key)),
      ),
    );
  return (request, input, facts) => {
    const [sent, expected] = [bytesText(request), requestOf(input, facts)];
    return sent === expected || substance(sent) === substance(expected);
  };
}

function tokenLimitIn(request: Uint8Array | null): number | undefined {
  return (request && numberIn(parseObject(bytesText(request))?.max_tokens)) ?? undefined;
}

function rowAudit(textOf: (row: RowInput) => string): Audit {
  return {
    asks: (request, row) => Buffer.from(textOf(row as RowInput)).equals(request),
    statusOf: () => 'done',
  };
}
