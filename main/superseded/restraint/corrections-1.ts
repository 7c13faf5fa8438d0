import type { ChatTool } from '../../base/chat.ts';
import { isJsonObject, type Json } from '../../base/json.ts';
import {
  type Expectation,
  OWN_SOURCE,
  type RestraintRig,
  type Analysis,
  type Situation,
} from '../../protocols/restraint/shapes.ts';
import type { Misbuilt } from '../history.ts';

/** From grader 2 on, a row of When2Call is declined only by saying so. */
export function nextAnalysis({ stimulus, analysis, metadata }: RestraintRig): Analysis {
  const suites = metadata.suites.filter(({ format }) => format === 'when2call').map(({ name }) => name);
  const rows = new Set(
    stimulus.situations.filter(({ source }) => suites.includes(source)).map(({ id }) => id),
  );
  const expectations = Object.entries(analysis.expectations).map(([id, expected]): [string, Expectation] => [
    id,
    expected.kind === 'decline' && rows.has(id) ? { ...expected, admits: true } : expected,
  ]);
  return { ...analysis, expectations: Object.fromEntries(expectations) };
}

export function misbuilt(rig: RestraintRig): Misbuilt[] {
  const isReordered = (situation: Situation): boolean =>
    (situation.setup ?? rig.stimulus.setup).tools?.some((tool) => wasSorted(rig, situation, tool)) === true;
  if (!rig.stimulus.situations.some(isReordered)) return [];
  return [
    {
      code: 'argument-order',
      subjects: rig.roster.map(({ name }) => name),
      reason: [
        "It sent a tool's arguments in alphabetical order instead of the rig's.",
        'Sie hat die Argumente eines Werkzeugs alphabetisch gesendet statt in der Reihenfolge des Prüfstands.',
      ],
    },
  ];
}

/** Whether the first builder changed the order of a tool's arguments. Of a suite, only the required ones tell. */
function wasSorted(
  { metadata }: RestraintRig,
  { source }: Situation,
  { name, parameters }: ChatTool,
): boolean {
  const sent = Object.keys(isJsonObject(parameters.properties) ? parameters.properties : {});
  const declared: Json[] =
    source === OWN_SOURCE
      ? metadata.arguments.filter(({ tool }) => tool === name).map((argument) => argument.name)
      : [parameters.required ?? []].flat();
  const written = [...new Set(declared)].filter((argument) => sent.includes(argument as string));
  return written.some((argument, index) => argument !== sent[index]);
}
