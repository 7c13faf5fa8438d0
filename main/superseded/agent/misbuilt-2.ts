/** What builder 2 kept from a model or its guard, as far as the episodes show. */
import type { TurnResult } from '../../base/dialogue.ts';
import { keptIn } from '../../base/lists.ts';
import type { ScoreOutput } from '../../base/rows.ts';
import type { Wording } from '../../document/locale.ts';
import type { McpOutput } from '../../subjects/mcp/index.ts';
import { hasReferences } from '../../protocols/agent/schema-references.ts';
import type { AgentCell, AgentRig } from '../../protocols/agent/shapes.ts';
import { setupRigs } from '../../protocols/chat/setups.ts';
import type { Misbuilt, StoredEvidence } from '../history.ts';
import { misbuiltOnnx } from '../shared/onnx-misbuilt-2.ts';

const served = ({ turns = [] }: AgentCell): McpOutput[] =>
  turns
    .filter((turn): turn is TurnResult<McpOutput> => turn.helper !== undefined)
    .map(({ output }) => output);

const MISTAKES: { code: string; shows(cell: AgentCell): boolean; reason: Wording }[] = [
  {
    code: 'reasoning-dropped',
    shows: ({ output }) => output?.steps.slice(0, -1).some(({ thinking }) => thinking.trim() !== '') === true,
    reason: [
      'It did not give the model its own reasoning back between the steps of an episode.',
      'Sie hat dem Modell seinen Denktext zwischen den Schritten einer Episode nicht zurückgegeben.',
    ],
  },
  {
    code: 'calls-merged',
    shows: ({ fault }) => fault?.code === 'calls-merged',
    reason: [
      'It read several calls of one reply as one, and told the model that its arguments did not fit.',
      'Sie hat mehrere Aufrufe einer Antwort als einen gelesen und dem Modell gemeldet, die Argumente passten nicht.',
    ],
  },
  {
    code: 'mcp-definitions',
    shows: (cell) =>
      served(cell).some(({ tools = [] }) => tools.some((tool) => hasReferences(tool.inputSchema))),
    reason: [
      'It left out the definitions that the MCP server’s schemas refer to, so the model did not see all fields.',
      'Sie hat die Definitionen weggelassen, auf die die Schemas des MCP-Servers verweisen; das Modell sah daher nicht alle Felder.',
    ],
  },
  {
    code: 'mcp-resources',
    shows: (cell) =>
      served(cell).some(({ content = [] }) => content.some((part) => part.resource?.text ?? part.uri)),
    reason: [
      'It did not give the model the resources in a tool’s result.',
      'Sie hat dem Modell die Ressourcen im Ergebnis eines Werkzeugs nicht gegeben.',
    ],
  },
];

export function misbuilt(rig: AgentRig, evidence: StoredEvidence): Misbuilt[] {
  const hit = new Map<string, Set<string>>();
  for (const cell of evidence.cells() as Iterable<AgentCell>)
    for (const { code } of MISTAKES.filter((mistake) => mistake.shows(cell)))
      keptIn(hit, code, () => new Set()).add(cell.subject);
  const guards = [...setupRigs(rig).values()].flatMap(({ stimulus }) => stimulus.guard?.helper ?? []);
  const scoresOf = (name: string): Iterable<ScoreOutput> =>
    evidence
      .cells()
      .flatMap(({ turns = [] }) =>
        turns.filter(({ helper }) => helper === name).map(({ output }) => output as ScoreOutput),
      );
  return [
    ...MISTAKES.map(({ code, reason }) => ({ code, subjects: [...(hit.get(code) ?? [])], reason })),
    ...misbuiltOnnx(guards, evidence, scoresOf, () => rig.roster.map(({ name }) => name)),
  ];
}
