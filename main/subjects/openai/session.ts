import type { ChatInput } from '../../base/chat.ts';
import { badInput } from '../../base/errors.ts';
import { UnfitSubject } from '../../base/findings.ts';
import { canonicalJson, type JsonObject } from '../../base/json.ts';
import type { Subject } from '../../base/rig.ts';
import type { OpenaiSettings } from '../../protocols/chat/models.ts';
import { connect, silenceLimit } from '../chat/connection.ts';
import {
  answerIn,
  asServerDown,
  INQUIRY_SECONDS,
  lastLook,
  NoAnswer,
  sendPatiently,
} from '../chat/inquiry.ts';
import { measureChats, type ChatServer } from '../chat/measure.ts';
import type { DriverContext, Session, Surroundings } from '../driver.ts';
import { identityFindings } from './findings.ts';
import { identify, type Inquirer } from './identity.ts';
import { readCompletion } from './reply.ts';
import { completionRequest } from './request.ts';

/** The API's base address. A bare host gets `/v1`. */
export function apiUrl({ name }: Subject, { whereabouts, env }: Surroundings): URL {
  const written = whereabouts ?? env.OPENAI_BASE_URL;
  const remedy = 'Set `openai.url` in the rig, or OPENAI_BASE_URL, to one like http://localhost:8080/v1.';
  if (!written) throw badInput(`The server of "${name}" has no address on this machine.`, remedy);
  const url = URL.parse(written);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw badInput(`The address of "${name}" is not a plain http or https address.`, remedy);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1';
  return url;
}

export async function openOpenai(
  subject: Subject<OpenaiSettings>,
  context: DriverContext,
): Promise<Session<ChatInput>> {
  const { signal } = context;
  const { model } = subject.settings;
  const limits = { silenceSeconds: silenceLimit(context.env), signal };
  const inquiries = { silenceSeconds: Math.min(INQUIRY_SECONDS, limits.silenceSeconds), signal };
  const url = apiUrl(subject, context);
  const connection = await connect(new URL(url.origin), apiKey(subject, context.env));
  const inquire = async (path: string): Promise<JsonObject | null> =>
    answerIn(await sendPatiently(connection, path, lastLook(inquiries)));
  const inquirer: Inquirer = {
    api: (path) => inquire(url.pathname + path),
    root: (path) => inquire(url.pathname.replace(/\/v1$/, '') + path),
  };
  const identity = await identify(inquirer, model, subject.name).catch(async (error: unknown) => {
    await connection.close();
    throw asServerDown(error, connection, 'Start it, or correct `openai.url` in the rig.');
  });
  const server: ChatServer = {
    shown: connection.shown,
    alive: () =>
      inquirer.api('/models').then(
        () => true,
        () => false,
      ),
    async ask(input) {
      const request = completionRequest(model, input);
      const exchange = await connection.send(`${url.pathname}/chat/completions`, {
        ...limits,
        body: request,
      });
      const { state } = readCompletion(exchange.body);
      return { request, exchange, state, facts: { warm: null, gpuShare: null } };
    },
  };
  return {
    identity,
    examine: (samples) =>
      Promise.resolve({ findings: identityFindings(subject, identity, samples), tuning: {} }),
    measure: (job) => measureChats(server, job, signal),
    unchanged: () =>
      identify(inquirer, model, subject.name).then(
        ({ pinned }) => canonicalJson(pinned) === canonicalJson(identity.pinned),
        // Once the name is off the list, the server may be answering with another model.
        (error: unknown) => error instanceof NoAnswer,
      ),
    close: () => connection.close(),
  };
}

function apiKey({ name, settings }: Subject<OpenaiSettings>, env: NodeJS.ProcessEnv): string | null {
  if (!settings.apiKeyEnv) return null;
  const key = Object.hasOwn(env, settings.apiKeyEnv) ? env[settings.apiKeyEnv]?.trim() : undefined;
  if (key && /^[ -~]+$/.test(key)) return key;
  throw new UnfitSubject({
    code: 'key-missing',
    subject: name,
    message: `The environment variable ${settings.apiKeyEnv} holds no API key for "${name}".`,
    remedy: 'Set it, or remove `api_key_env` if the server needs no key.',
  });
}
