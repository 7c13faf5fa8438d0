import { jetstream, jetstreamManager, type JetStreamClient, type JetStreamManager } from '@nats-io/jetstream';
import { connect, type NatsConnection, type TlsOptions } from '@nats-io/transport-node';
import { setTimeout } from 'node:timers/promises';
import { messageOf, refused, RigbookError, unfinished } from '../base/errors.ts';
import type { Invitation } from './invitation.ts';

const RETRY_MS = 300;
/** Errors of the client library that a new connection may mend. */
const PASSING =
  /^(Timeout|NoResponders|Request|Connection|ClosedConnection|DrainingConnection)Error$|^JetStreamNotEnabled$/;

export interface Line {
  nats: NatsConnection;
  streams: JetStreamClient;
  manager: JetStreamManager;
}

/** The way to a lab's server. Whatever is asked through it is asked again after the line broke. */
export class Lab {
  /** For how long the server may be away. */
  patienceMs: number;
  /** Aborting it ends the waiting for the server. */
  readonly #ended = new AbortController();
  readonly #invitation: () => Invitation;
  readonly #onAway: () => void;
  #line: Promise<Line> | null = null;
  #awaySince: number | null = null;

  /** The invitation is read for each connection, so that a new one in its place is taken up. */
  constructor(invitation: () => Invitation, patienceMs: number, onAway: () => void = () => undefined) {
    this.#invitation = invitation;
    this.patienceMs = patienceMs;
    this.#onAway = onAway;
  }

  /** `work` must do no harm when it is done twice. */
  async use<T>(work: (line: Line) => Promise<T>): Promise<T> {
    for (;;) {
      this.#ended.signal.throwIfAborted();
      const opening = (this.#line ??= open(this.#invitation()));
      let line: Line | undefined;
      try {
        line = await opening;
        const result = await untilClosed(line.nats, work(line));
        this.#awaySince = null;
        return result;
      } catch (error) {
        const isPassing =
          !line || line.nats.isClosed() || (error instanceof Error && PASSING.test(error.name));
        if (error instanceof RigbookError) throw error;
        if (!isPassing)
          throw unfinished(
            `The lab's server refused a request: ${messageOf(error)}.`,
            'Check that it runs JetStream and has room on its disk.',
          );
        if (this.#line === opening) this.#line = null;
        await line?.nats.close();
        if (this.#awaySince === null) this.#onAway();
        this.#awaySince ??= performance.now();
        if (performance.now() - this.#awaySince >= this.patienceMs)
          throw unfinished(
            `The lab's server does not answer (${messageOf(error)}).`,
            'Start it with `rigbook lab start`, and check the network.',
          );
        await setTimeout(RETRY_MS);
      }
    }
  }

  async close(): Promise<void> {
    this.#ended.abort();
    await (await this.#line?.catch(() => null))?.nats.close();
  }
}

/** Some of the library's iterators never end once their connection has. */
async function untilClosed<T>(nats: NatsConnection, work: Promise<T>): Promise<T> {
  const { promise: closed, reject } = Promise.withResolvers<never>();
  const watch = setInterval(() => nats.isClosed() && reject(new Error('connection closed')), RETRY_MS);
  try {
    return await Promise.race([work, closed]);
  } finally {
    clearInterval(watch);
  }
}

export function dial({
  addresses,
  secret,
  certificate,
}: Omit<Invitation, 'secret'> & { secret?: string }): Promise<NatsConnection> {
  return connect({
    servers: addresses,
    noRandomize: true,
    ignoreClusterUpdates: true,
    token: secret,
    // The one trusted certificate is the server's own, so the name under which it is reached proves nothing more.
    tls:
      certificate === null
        ? undefined
        : ({
            ca: certificate,
            checkServerIdentity: () => undefined,
            allowPartialTrustChain: true,
          } as TlsOptions),
    reconnect: false,
    timeout: 5000,
    pingInterval: 5000,
    maxPingOut: 2,
  });
}

export function isWrongSecret(error: unknown): boolean {
  return error instanceof Error && error.name === 'AuthorizationError';
}

async function open(invitation: Invitation): Promise<Line> {
  const nats = await dial(invitation).catch((error: unknown) => {
    const remedy = 'Get the newest invitation from the machine that runs the lab.';
    if (isWrongSecret(error)) throw refused("The lab's server does not accept this invitation.", remedy);
    if (/certificate|does not support 'tls'/i.test(messageOf(error)))
      throw refused('The server is not the one that the invitation pins.', remedy);
    throw error;
  });
  return { nats, streams: jetstream(nats), manager: await jetstreamManager(nats, { checkAPI: false }) };
}
