import type { RowFields } from '../../base/rows.ts';
import { Withheld } from '../../base/rig.ts';
import { historyEvents } from '../../base/transcript.ts';
import { fieldText } from '../../subjects/onnx/forms.ts';
import { decodeRequest } from '../../subjects/onnx/raw.ts';
import type { OnnxSettings } from '../../subjects/onnx/settings.ts';
import { sampledRows } from '../../protocols/classifier/inputs.ts';
import type { ClassifierRig } from '../../protocols/classifier/shapes.ts';
import { asRowSubject } from '../../protocols/classifier/subjects.ts';
import type { Misbuilt, StoredEvidence } from '../history.ts';
import { TEXTS } from './builder-1.ts';

export function misbuilt(rig: ClassifierRig, evidence: StoredEvidence): Misbuilt[] {
  const models = rig.roster.map(asRowSubject).filter((subject) => subject.driver === 'onnx');
  const those = (isHit: (model: (typeof models)[number]) => boolean): string[] =>
    models.filter(isHit).map(({ name }) => name);
  const hasForms = ({ settings }: (typeof models)[number]): boolean =>
    settings.chain !== null || settings.input.some(({ form }) => form !== 'raw');
  const rows = models.some(hasForms) ? rowsAtHand(rig, evidence) : [];
  return [
    {
      code: 'json-calls',
      subjects: those((model) => hasForms(model) && rows.some((row) => wasMisread(row, model.settings))),
      reason: [
        'It did not read tool calls and tool lists written as JSON, so the model was given other text than the rig asks for.',
        'Sie hat Aufrufe und Tool-Listen in JSON nicht gelesen; das Modell bekam daher anderen Text, als der Prüfstand verlangt.',
      ],
    },
    {
      code: 'separator',
      subjects: those(
        ({ name, settings }) => settings.input.length > 1 && hasRobertaFrame(evidence.requestOf(name)),
      ),
      reason: [
        'It put one separator between fields, where this tokenizer has two.',
        'Sie hat zwischen die Felder ein Trennzeichen gesetzt, wo dieser Tokenizer zwei hat.',
      ],
    },
    {
      code: 'second-softmax',
      subjects: those(({ name }) =>
        evidence.findings.some(({ code, subject }) => code === 'output-is-probability' && subject === name),
      ),
      reason: [
        'It treated probabilities as logits, which moves scores toward 0.5.',
        'Sie hat Wahrscheinlichkeiten als Logits behandelt, was die Scores zu 0,5 hin verschiebt.',
      ],
    },
  ];
}

function rowsAtHand(rig: ClassifierRig, { materials }: StoredEvidence): RowFields[] {
  try {
    return sampledRows(rig, materials).flatMap(({ rows }) => rows);
  } catch (error) {
    if (error instanceof Withheld) return [];
    throw error;
  }
}

function wasMisread(row: RowFields, { input, chain }: OnnxSettings): boolean {
  const read = (texts: typeof TEXTS): string =>
    JSON.stringify([
      input.map((part) => (part.form === 'raw' ? null : texts.fieldText(row, part).text)),
      chain && texts.historyEvents(row.history ?? ''),
    ]);
  return read(TEXTS) !== read({ fieldText, historyEvents });
}

/** RoBERTa, XLM-R and their kin begin with token 0 and end with token 2. */
function hasRobertaFrame(request: Uint8Array | null): boolean {
  const ids = request && decodeRequest(request).sequences[0]?.ids;
  return ids?.[0] === 0 && ids.at(-1) === 2;
}
