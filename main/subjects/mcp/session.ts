import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { PlannedCell } from '../../base/cells.ts';
import { messageOf } from '../../base/errors.ts';
import { UnfitSubject } from '../../base/findings.ts';
import { digestOfJson } from '../../base/hash.ts';
import { jsonBytes, type JsonObject } from '../../base/json.ts';
import { keptIn } from '../../base/lists.ts';
import { rigbookVersion } from '../../install/layout.ts';
import { silenceLimit } from '../chat/connection.ts';
import type { DriverContext, Measurement, Session } from '../driver.ts';
import type { Subject } from '../../base/rig.ts';
import { type Program, programOf } from '../program.ts';
import { lastWords } from '../../install/last-words.ts';
import type { McpInput, McpOutput, McpSettings } from './index.ts';

const SERVER_FAULTS: readonly number[] = [ErrorCode.RequestTimeout, ErrorCode.ConnectionClosed];
const DEFAULT_SECONDS = 60;

/** One start of the server. */
class Connection {
  readonly client = new Client({ name: 'rigbook', version: rigbookVersion() });
  readonly said: () => string;
  readonly #connected: Promise<void>;
  readonly #limits: { timeout: number; signal: AbortSignal };

  constructor({ folder, command: [command = '', ...args] }: Program, { env, signal }: DriverContext) {
    const transport = new StdioClientTransport({ command, args, cwd: folder, stderr: 'pipe' });
    this.said = lastWords(transport.stderr);
    this.#limits = {
      timeout: 1000 * (env.RIGBOOK_TIMEOUT_SECONDS ? silenceLimit(env) : DEFAULT_SECONDS),
      signal,
    };
    this.#connected = this.client.connect(transport, this.#options());
  }

  /** It throws only where the server hangs or is gone. A call that it refuses is a result. */
  async ask(input: McpInput): Promise<McpOutput> {
    await this.#connected;
    if (input === null) return { tools: await this.#tools() };
    try {
      return (await this.client.callTool(input, undefined, this.#options())) as McpOutput;
    } catch (error) {
      if (!(error instanceof McpError) || SERVER_FAULTS.includes(error.code)) throw error;
      return { isError: true, content: [{ type: 'text', text: error.message }] };
    }
  }

  async #tools(cursor?: string): Promise<NonNullable<McpOutput['tools']>> {
    const { tools, nextCursor } = await this.client.listTools({ cursor }, this.#options());
    const own = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: inputSchema as JsonObject,
    }));
    return nextCursor && nextCursor !== cursor ? [...own, ...(await this.#tools(nextCursor))] : own;
  }

  /** The SDK never takes its listener off a signal, so each request gets one of its own. */
  #options(): { timeout: number; signal: AbortSignal } {
    return { ...this.#limits, signal: AbortSignal.any([this.#limits.signal]) };
  }

  close(): Promise<void> {
    return this.client.close().catch(() => undefined);
  }
}

function faultOf(error: unknown): string {
  const isSilent = error instanceof McpError && error.code === SERVER_FAULTS[0];
  return isSilent
    ? 'The MCP server did not answer in time.'
    : 'The MCP server could not be started, or has ended.';
}

export async function openMcp(
  { name }: Subject<McpSettings>,
  context: DriverContext,
): Promise<Session<McpInput>> {
  const program = programOf(name, context);
  const first = new Connection(program, context);
  const { tools = [] } = await first
    .ask(null)
    .catch((error: unknown) => {
      context.signal.throwIfAborted();
      throw new UnfitSubject({
        code: 'program-fails',
        message: faultOf(error),
        remedy:
          'Try its command in the folder of the rig. If it is only slow, raise RIGBOOK_TIMEOUT_SECONDS.',
        detail: `${messageOf(error)}\n${first.said()}`,
      });
    })
    .finally(() => first.close());
  const server = first.client.getServerVersion();
  const ofCells = new Map<number, Connection>();
  const end = async (index: number): Promise<void> => {
    await ofCells.get(index)?.close();
    ofCells.delete(index);
  };

  async function measure(cell: PlannedCell, input: McpInput): Promise<Measurement> {
    const connection = keptIn(ofCells, cell.index, () => new Connection(program, context));
    const asked = { cell, request: jsonBytes(input), facts: {} };
    try {
      return { ...asked, status: 'done', response: jsonBytes(await connection.ask(input)) };
    } catch (error) {
      const detail = Buffer.from(`${messageOf(error)}\n${connection.said()}`);
      return {
        ...asked,
        status: 'error',
        response: null,
        fault: { code: 'mcp-server', message: faultOf(error), detail },
      };
    }
  }

  return {
    identity: {
      pinned: { tools: digestOfJson(tools) },
      runtime: server ? { name: server.name, version: server.version } : null,
      details: {},
      unpinned: ['program'],
    },
    async *measure({ cells, input }) {
      for (const cell of cells) {
        const measurement = await measure(cell, input(cell));
        if (!(context.signal.aborted && measurement.fault)) yield [measurement];
      }
    },
    release: ({ index }) => end(index),
    close: async () => void (await Promise.all([...ofCells.keys()].map(end))),
  };
}
