import type { ChatInput } from '../../base/chat.ts';
import type { Finding } from '../../base/findings.ts';
import { silenceLimit } from '../chat/connection.ts';
import { faultOf } from '../chat/faults.ts';
import { asServerDown, INQUIRY_SECONDS, lastLook } from '../chat/inquiry.ts';
import { measureChats, type ChatServer } from '../chat/measure.ts';
import type { DriverContext, Session } from '../driver.ts';
import { openClient, START_OLLAMA, type Limits, type OllamaClient } from './client.ts';
import { cardFindings, loadFindings } from './findings.ts';
import { ollamaUrl } from './host.ts';
import { identityOf, type ModelCard } from './identity.ts';
import { lookUp, watchForChange } from './lookup.ts';
import { readOllamaReply } from './reply.ts';
import { chatRequest } from './request.ts';
import { Residence } from './residence.ts';

/** A cold cell needs the model gone. Closing only frees memory, which the server would see to anyway. */
const UNLOAD_SECONDS = { cold: 10, closing: 1 };

export async function openOllama(
  subject: string,
  model: string,
  context: DriverContext,
): Promise<Required<Omit<Session<ChatInput>, 'explain'>>> {
  const { signal } = context;
  const limits = { silenceSeconds: silenceLimit(context.env), signal };
  const inquiries = { silenceSeconds: Math.min(INQUIRY_SECONDS, limits.silenceSeconds), signal };
  const client = await openClient(ollamaUrl(context.host), inquiries);
  const [version, card] = await Promise.all([client.version(), lookUp(client, model, subject)]).catch(
    async (error: unknown) => {
      await client.connection.close();
      throw asServerDown(error, client.connection, START_OLLAMA);
    },
  );
  const residence = new Residence(client, card);
  const about = (findings: Finding[]): Finding[] => findings.map((finding) => ({ ...finding, subject }));
  const isUnchanged = watchForChange(client, card);
  let used = false;
  return {
    identity: identityOf(card, version),
    examine: (samples) =>
      Promise.resolve({ findings: about(cardFindings(card, version, samples)), tuning: {} }),
    observe: () => Promise.resolve(about(loadFindings(card, residence.loads))),
    measure(job) {
      used ||= job.cells.some((cell) => job.wanted(cell));
      return measureChats(chatServer(client, card, residence, limits), job, signal);
    },
    unchanged: () => isUnchanged(lastLook(inquiries)),
    async close() {
      if (used) await residence.unload(UNLOAD_SECONDS.closing).catch(() => undefined);
      await client.connection.close();
    },
  };
}

function chatServer(client: OllamaClient, card: ModelCard, residence: Residence, limits: Limits): ChatServer {
  return {
    shown: client.connection.shown,
    alive: () =>
      client.version().then(
        () => true,
        () => false,
      ),
    async ask(input) {
      if (input.cold) await residence.unload(UNLOAD_SECONDS.cold, limits.signal);
      const warm = await residence.isWarm(input.generation);
      const sent = await client.send((ollama) => ollama.chat(chatRequest(card.name, input)), limits);
      const { state } = readOllamaReply(sent.exchange.body);
      if (faultOf(sent.exchange, state)) {
        residence.forget();
        return { ...sent, state, facts: { warm, gpuShare: null } };
      }
      const { gpuShare } = await residence.answered(input.generation);
      return { ...sent, state, facts: { warm, gpuShare } };
    },
  };
}
