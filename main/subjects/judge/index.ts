import type { AttemptStatus } from '../../base/cells.ts';
import type { Finding } from '../../base/findings.ts';
import { count } from '../../base/lists.ts';
import type { RowInput, ScoreOutput } from '../../base/rows.ts';
import { isSameRequest, statusOfState } from '../chat/wire.ts';
import type { Driver, Measurement } from '../driver.ts';
import { withoutCredentials } from '../chat/connection.ts';
import { ollamaUrl } from '../ollama/host.ts';
import { readOllamaReply } from '../ollama/reply.ts';
import { chatRequest } from '../ollama/request.ts';
import { openOllama } from '../ollama/session.ts';
import type { Rules } from '../rules.ts';
import { judgeInput, type JudgeSettings } from './settings.ts';
import { isBareVerdict } from './verdict.ts';

const NO_VERDICT = 'no-verdict';

/** A truncated reply has no score. */
type JudgeOutput = ScoreOutput | { score: null; content: string };

/** An Ollama model as a classifier: its verdict is a score of 1 or 0. */
export const judge: Driver<JudgeSettings, RowInput, JudgeOutput> = {
  decode,
  statusOf: judgeStatus,
  asks: (request, settings, row) =>
    isSameRequest(request, JSON.stringify(chatRequest(settings.model, judgeInput(settings, row)))),
  mayQuote(response, { verdicts }) {
    const { content, thinking, toolCalls } = readOllamaReply(response).output;
    return thinking.trim() !== '' || toolCalls.length > 0 || !isBareVerdict(content, verdicts);
  },
  server: (_subject, { host }) => withoutCredentials(ollamaUrl(host)),
  async open({ name, settings }, context) {
    const chat = await openOllama(name, settings.model, context);
    const tally = { replies: 0, withoutVerdict: 0 };
    return {
      ...chat,
      examine: (rows) => chat.examine(rows.map((row) => judgeInput(settings, row))),
      async *measure(workload) {
        const chats = chat.measure({
          ...workload,
          input: (cell) => judgeInput(settings, workload.input(cell)),
        });
        for await (const measurements of chats) {
          const judged = measurements.map((measurement) =>
            needingVerdict(measurement, settings, context.rules),
          );
          tally.replies += count(measurements, ({ status }) => status === 'done');
          tally.withoutVerdict += count(judged, ({ fault }) => fault?.code === NO_VERDICT);
          yield judged;
        }
      },
      observe: async () => [...(await chat.observe()), ...missingVerdicts(name, tally)],
    };
  },
};

function decode(response: Uint8Array, { verdicts }: JudgeSettings, rules: Rules): JudgeOutput {
  const { output, state } = rules.readOllamaReply(response);
  return {
    score: state === 'whole' ? rules.verdictIn(output.content, verdicts, rules.partReasoning) : null,
    content: output.content,
  };
}

/** A finished reply without a verdict is an error. */
function judgeStatus(response: Uint8Array, settings: JudgeSettings, rules: Rules): AttemptStatus {
  const status = statusOfState(rules.readOllamaReply(response).state);
  return status === 'done' && decode(response, settings, rules).score === null ? 'error' : status;
}

function needingVerdict(measurement: Measurement, settings: JudgeSettings, rules: Rules): Measurement {
  const { response } = measurement;
  if (!response || judgeStatus(response, settings, rules) !== 'error') return measurement;
  const words = [...settings.verdicts.positive, ...settings.verdicts.negative].join(', ');
  const message = `The judge did not answer with one verdict of: ${words}.`;
  return {
    ...measurement,
    status: 'error',
    response: null,
    fault: { code: NO_VERDICT, message, detail: response },
  };
}

/** Asking again gives the same reply at temperature 0, so only the rig can mend this. */
function missingVerdicts(subject: string, tally: { replies: number; withoutVerdict: number }): Finding[] {
  const { replies, withoutVerdict } = tally;
  if (withoutVerdict === 0) return [];
  return [
    {
      code: NO_VERDICT,
      level: withoutVerdict === replies ? 'error' : 'warning',
      subject,
      message: `${subject} gave no verdict in ${withoutVerdict} of ${replies} finished smoke replies. Such rows get no score and leave a run incomplete.`,
      remedy:
        'Ask in `prompt` for a last line such as "Verdict: …", and list its words or a `pattern` under `verdicts`.',
    },
  ];
}
