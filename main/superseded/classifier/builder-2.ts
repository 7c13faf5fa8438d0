/** Builder 2 took no token types from the tokenizer, knew no multi-label model, and trusted the order of a program's answers. */
import type { ScoreOutput } from '../../base/rows.ts';
import type { ClassifierSource } from '../../protocols/classifier/schema.ts';
import type { ClassifierRig, ClassifierShapes } from '../../protocols/classifier/shapes.ts';
import type { Protocol } from '../../protocols/protocol.ts';
import type { Misbuilt, StoredEvidence } from '../history.ts';
import { misbuiltOnnx } from '../shared/onnx-misbuilt-2.ts';
import { withStatedTypes } from '../shared/token-types-2.ts';

type Classifier = Protocol<ClassifierShapes, ClassifierSource>;

export function protocol(newer: Classifier): Partial<Classifier> {
  return {
    resolve: (source, files) =>
      newer.resolve({ ...source, subjects: source.subjects.map(withStatedTypes) }, files),
  };
}

export function misbuilt({ roster }: ClassifierRig, evidence: StoredEvidence): Misbuilt[] {
  const outputsOf = (name: string): Iterable<ScoreOutput> =>
    evidence.cells(name).flatMap(({ output }) => (output ? [output as ScoreOutput] : []));
  const programs = roster.filter(
    ({ name, driver }) => driver === 'command' && mayHaveShifted(name, evidence),
  );
  return [
    ...misbuiltOnnx(roster, evidence, outputsOf, (name) => [name]),
    {
      code: 'unmatched-scores',
      subjects: programs.map(({ name }) => name),
      reason: [
        'It matched a program’s scores to rows by their order although the program had failed, so they may stand on other rows.',
        'Sie hat die Scores eines Programms den Zeilen der Reihe nach zugeordnet, obwohl es gescheitert war; sie können daher bei anderen Zeilen stehen.',
      ],
    },
  ];
}

/** Each start that could shift scores left a failed attempt. Only one that was refused whole could not. */
function mayHaveShifted(subject: string, evidence: StoredEvidence): boolean {
  if (!evidence.faults().some((fault) => fault.subject === subject)) return false;
  return evidence
    .cells(subject)
    .some(({ index }) =>
      evidence
        .attemptsAt(index)
        .some(({ fault }) => fault && !/no answer can be matched/.test(fault.message)),
    );
}
