import type { ChatInput } from '../../base/chat.ts';
import type { Call, Connection, Exchange } from '../chat/connection.ts';
import type { ChatServer } from '../chat/measure.ts';
import { startStopwatch, type Stopwatch } from '../chat/stopwatch.ts';
import type { Rules } from '../rules.ts';
import { withoutModelPath } from './model-name.ts';
import { completionRequest } from './request.ts';

/** vLLM's answer for a Mistral tokenizer, which has no template to take options. */
const REFUSES_TEMPLATE_OPTIONS = /chat_template(_kwargs)?\b.{0,40}not supported/;

export interface Completions {
  connection: Connection;
  /** Of the API, below the server's address. */
  path: string;
  /** The model's name in the rig, and the one that the server answers to. */
  model: string;
  id: string;
  rules: Rules;
  limits: Omit<Call, 'body'>;
  alive: () => Promise<boolean>;
}

export function completionServer(given: Completions): ChatServer & { takesTemplateOptions(): boolean } {
  const { connection, path, model, id, rules, limits, alive } = given;
  let templateOptions = true;
  const send = (input: ChatInput, { onBytes }: Stopwatch): Promise<Exchange> =>
    connection.send(`${path}/chat/completions`, {
      ...limits,
      onBytes,
      body: completionRequest(id, input, templateOptions),
    });
  return {
    failures: { transport: 0, timeout: 0 },
    shown: connection.shown,
    patienceSeconds: limits.silenceSeconds,
    alive,
    takesTemplateOptions: () => templateOptions,
    async ask(input) {
      let watch = startStopwatch();
      const hadOptions = templateOptions;
      let exchange = await send(input, watch);
      if (hadOptions && exchange.status >= 400 && REFUSES_TEMPLATE_OPTIONS.test(exchange.body.toString())) {
        templateOptions = false;
        watch = startStopwatch();
        exchange = await send(input, watch);
      }
      const body = withoutModelPath(exchange.body);
      const reading = rules.readCompletion(body, input.generation.num_predict);
      return {
        request: completionRequest(model, input, templateOptions),
        exchange: { ...exchange, body },
        ...reading,
        facts: {
          warm: null,
          gpuShare: null,
          ...(exchange.status === 200 && watch.facts(reading.output)),
          ...(body !== exchange.body && { modelPathRemoved: true }),
          ...(!templateOptions && { templateOptions }),
        },
      };
    },
  };
}
