import type { ChatTool } from '../../base/chat.ts';
import { isJsonObject, type Json } from '../../base/json.ts';
import { NEWEST } from '../../base/versions.ts';
import type { Corrections } from '../protocol.ts';
import {
  type Expectation,
  OWN_SOURCE,
  type RestraintRig,
  type RestraintShapes,
  type Situation,
} from './shapes.ts';

export const corrections: Corrections<RestraintShapes> = {
  analysis({ stimulus, analysis, metadata }) {
    const suites = metadata.suites.filter(({ format }) => format === 'when2call').map(({ name }) => name);
    const rows = new Set(
      stimulus.situations.filter(({ source }) => suites.includes(source)).map(({ id }) => id),
    );
    const expectations = Object.entries(analysis.expectations).map(
      ([id, expected]): [string, Expectation] => [
        id,
        expected.kind === 'decline' && rows.has(id) ? { ...expected, admits: true } : expected,
      ],
    );
    return { ...analysis, grader: NEWEST.grader, expectations: Object.fromEntries(expectations) };
  },
  canDiffer: () => true,
  misbuilt(rig) {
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
  },
};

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
