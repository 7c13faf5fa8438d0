/** Builder 1 read no JSON calls, varied all sources as one, and fitted no threshold for a probe. */
import { jsonBytes, type JsonObject, parseJsonBytes } from '../../base/json.ts';
import { at, distinct } from '../../base/lists.ts';
import type { Subject } from '../../base/rig.ts';
import type { ScoreOutput } from '../../base/rows.ts';
import type { ClassifierSource } from '../../protocols/classifier/schema.ts';
import type { ClassifierRig, ClassifierShapes, SourceAnalysis } from '../../protocols/classifier/shapes.ts';
import { thresholdOf } from '../../protocols/classifier/subjects.ts';
import type { Protocol } from '../../protocols/protocol.ts';
import { baselineIdentity } from '../../subjects/baselines/scoring.ts';
import type { Driver, Measurement } from '../../subjects/driver.ts';
import type { Rules } from '../../subjects/rules.ts';
import { versionsOf } from '../marks.ts';
import { fieldText } from './forms-1.ts';
import { actionName, historyEvents } from './transcript-1.ts';

type Classifier = Protocol<ClassifierShapes, ClassifierSource>;

export const TEXTS = { fieldText, historyEvents };

export function rules(newer: Rules): Partial<Rules> {
  return {
    actionName,
    createPacker: (settings, tokenizer, length) =>
      newer.createPacker(settings, { ...tokenizer, between: tokenizer.separator }, length, TEXTS),
  };
}

export function driver(newer: Driver, name: string): Partial<Driver> {
  if (name !== 'probe') return {};
  return {
    async open(subject, context) {
      const session = await newer.open(subject, context);
      return {
        ...session,
        identity: baselineIdentity('probe 1', subject.settings as JsonObject, session.identity.details),
        async *measure(workload) {
          for await (const measurements of session.measure(workload))
            yield measurements.map(withoutThresholds);
        },
      };
    },
  };
}

function withoutThresholds(measurement: Measurement): Measurement {
  if (!measurement.response) return measurement;
  const {
    threshold: _own,
    otherThresholds: _others,
    ...scores
  } = parseJsonBytes<ScoreOutput>(measurement.response);
  return { ...measurement, response: jsonBytes(scores) };
}

export function protocol(newer: Classifier): Partial<Classifier> {
  return {
    async resolve(source, files) {
      const { stimulus, analysis, roster, ...rest } = await newer.resolve(source, files);
      const marked = { ...stimulus, renamerVersion: 1 };
      return {
        ...rest,
        stimulus: marked,
        analysis: { ...analysis, sources: analysis.sources.map(withoutRenamedOverlap) },
        roster: roster.map(withReaderMark),
      };
    },
    inputs: (rig, materials) => newer.inputs(asOneSource(rig), materials),
    present(columns, prose, locale) {
      const shown = columns.map((column) => ({ ...column, rig: withFixedThresholds(column.rig) }));
      const presented = newer.present(shown, prose, locale);
      const unfitted = locale.list(
        distinct(
          columns.flatMap(({ rig, measuredAt }) =>
            unfittedProbes(rig).filter((name) => measuredAt.has(name)),
          ),
        ),
      );
      if (!unfitted) return presented;
      const text = locale.say(
        `An earlier release measured ${unfitted} without fitting a threshold. Judge it by its AUROC, or measure it again.`,
        `Eine frühere Version hat ${unfitted} ohne angepasste Schwelle gemessen. Maßgeblich ist die AUROC, oder eine neue Messung.`,
      );
      return { ...presented, overview: [...presented.overview, { type: 'caveat', text }] };
    },
  };
}

function withoutRenamedOverlap(source: SourceAnalysis): SourceAnalysis {
  if (!source.leakage?.rows) return source;
  const { renamed: _renamed, ...rows } = source.leakage.rows;
  return { ...source, leakage: { ...source.leakage, rows } };
}

function withReaderMark(subject: Subject): Subject {
  return subject.driver === 'judge'
    ? { ...subject, settings: { ...(subject.settings as object), reader: 1 } }
    : subject;
}

function asOneSource(rig: ClassifierRig): ClassifierRig {
  const { sources } = rig.stimulus;
  const all = { ...at(sources, 0), rows: sources.flatMap(({ rows }) => rows) };
  return { ...rig, stimulus: { ...rig.stimulus, sources: [all] } };
}

function unfittedProbes(rig: ClassifierRig): string[] {
  if (versionsOf(rig).builder > 1) return [];
  return rig.roster.filter((subject) => subject.driver === 'probe').map(({ name }) => name);
}

/** As if the author had given each probe the threshold that it was held to. */
function withFixedThresholds(rig: ClassifierRig): ClassifierRig {
  const fixed = unfittedProbes(rig).map((subject) => ({ subject, threshold: thresholdOf(rig, subject) }));
  return { ...rig, analysis: { ...rig.analysis, thresholds: [...rig.analysis.thresholds, ...fixed] } };
}
