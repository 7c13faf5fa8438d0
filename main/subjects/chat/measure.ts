import type { PlannedCell } from '../../base/cells.ts';
import type { ChatInput } from '../../base/chat.ts';
import { unfinished, type RigbookError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Fault, Job, Outcome } from '../driver.ts';
import type { Exchange } from './connection.ts';
import { faultOf, isTransportFault } from './faults.ts';
import { pause, RETRY_WAITS_MS } from './inquiry.ts';
import type { Reading } from './wire.ts';

interface Asked {
  request: string;
  exchange: Exchange;
  state: Reading['state'];
  facts: JsonObject;
}

/** What the loop needs of one model on one kind of server. */
export interface ChatServer {
  /** Its address, for messages on this machine. */
  shown: string;
  ask(input: ChatInput): Promise<Asked>;
  /** Whether it still answers at all. */
  alive(): Promise<boolean>;
}

/** How many cells in a row may fail in this way before the run ends. A timeout costs minutes each. */
const MOST_IN_A_ROW = { transport: 8, timeout: 2 };

/** One request at a time, in the plan's order: parallel requests change each other's arithmetic. */
export async function* measureChats(
  server: ChatServer,
  job: Job<ChatInput>,
  signal: AbortSignal,
): AsyncIterable<Outcome[]> {
  let inARow = { transport: 0, timeout: 0 };
  for (const cell of job.cells) {
    if (!job.wanted(cell)) continue;
    const fault = yield* attempts(server, cell, job.input(cell), signal);
    if (signal.aborted) return;
    const kind = fault?.code === 'timeout' ? 'timeout' : 'transport';
    if (!fault || (kind === 'transport' && !isTransportFault(fault))) {
      inARow = { transport: 0, timeout: 0 };
    } else if (++inARow[kind] >= MOST_IN_A_ROW[kind] || !(await server.alive())) {
      if (signal.aborted) return;
      throw givenUp(server, fault);
    }
  }
}

/** Yields each attempt at a cell, and returns the last one's fault. */
async function* attempts(
  server: ChatServer,
  cell: PlannedCell,
  input: ChatInput,
  signal: AbortSignal,
): AsyncGenerator<Outcome[], Fault | undefined> {
  for (let retries = 0; !signal.aborted; retries++) {
    const outcome = await attempt(server, cell, input);
    // A request that the user's stop cut short is no fault of the server.
    if (signal.aborted && outcome.fault) break;
    yield [outcome];
    const wait = RETRY_WAITS_MS[retries];
    if (!outcome.fault || !isTransportFault(outcome.fault) || wait === undefined) return outcome.fault;
    await pause(wait, signal);
  }
  return undefined;
}

async function attempt(server: ChatServer, cell: PlannedCell, input: ChatInput): Promise<Outcome> {
  const { request, exchange, state, facts } = await server.ask(input);
  // Ollama gives up on a looping model by just ending the stream, and does the same as it shuts down.
  const hasShutDown = state === 'unended' && !exchange.broken && !(await server.alive());
  const fault = faultOf(exchange, hasShutDown ? 'torn' : state);
  const asked = { cell, request: Buffer.from(request), facts };
  if (fault) return { ...asked, status: 'error', response: null, fault };
  return { ...asked, status: state === 'whole' ? 'done' : 'truncated', response: exchange.body };
}

function givenUp(server: ChatServer, fault: Fault): RigbookError {
  return unfinished(
    `The server at ${server.shown} has stopped answering. ${fault.message}`,
    fault.code === 'timeout'
      ? 'Restart it or, if it is only slow, raise RIGBOOK_TIMEOUT_SECONDS.'
      : 'Check that it is running and not overloaded.',
  );
}
