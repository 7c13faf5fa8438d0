import { ORIGINAL, type CellQuery } from '../../../base/cells.ts';
import { count } from '../../../base/lists.ts';
import type { Materials } from '../../../base/rig.ts';
import type { Block, Table } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import type { Looks, ResultColumn } from '../../protocol.ts';
import { EstimateView } from '../../../estimates/present/view.ts';
import { measures } from '../measures.ts';
import type { ClassifierRig, ClassifierShapes } from '../shapes.ts';
import { givesVerdictsOnly, isBaseline } from '../subjects.ts';
import type { Difference, FlipsEntry, MetricsEntry, Slice, Summary } from '../summarize/summary.ts';
import { RENAMINGS } from '../variants/index.ts';
import { exactly } from './words.ts';

/** One machine's results, with the look-ups that all tables need. */
export interface View {
  label: string;
  rig: ClassifierRig;
  summary: Summary;
  estimates: EstimateView;
  locale: Locale;
  /** Those with at least one graded cell, models first. */
  subjects: string[];
  models: string[];
  baselines: string[];
  /** Whom the study is about: the models, or the baselines where it has none. */
  focus: string[];
  /** Those whose scores are mere verdicts, which rank no rows. */
  unranked: string[];
  sources: string[];
  /** The variants that rename tools. */
  renamings: string[];
  /** The variants that shuffle the tools, and the author's own. */
  changes: string[];
  looks: Looks[];
  lateChanges: number;
  materials?: Materials;
  /** Of a source or a pool. */
  metrics: (slice: Slice) => MetricsEntry | undefined;
  flips: (slice: Slice) => FlipsEntry | undefined;
  /** The slice against its original rows. */
  change: (slice: Slice) => Difference | undefined;
  query: (slice: Slice, grade?: CellQuery['grade']) => CellQuery;
  /** A subject's name, marked where its scores were made elsewhere, and with a fitted threshold. */
  title: (subject: string) => string;
  /** Ids must differ between columns. */
  id: (name: string) => string;
}

export function viewOf(column: ResultColumn<ClassifierShapes>, number: number, locale: Locale): View {
  const estimates = new EstimateView(column, measures(column.rig), locale);
  const { rig, summary, label } = column;
  const measured = rig.roster.filter(({ name }) =>
    [...summary.metrics, ...(summary.alarms ?? [])].some((entry) => entry.subject === name && entry.n > 0),
  );
  const models = measured.filter((subject) => !isBaseline(subject)).map(({ name }) => name);
  const baselines = measured.filter(isBaseline).map(({ name }) => name);
  return {
    label,
    rig,
    summary,
    estimates,
    locale,
    subjects: [...models, ...baselines],
    models,
    baselines,
    focus: models.length > 0 ? models : baselines,
    unranked: measured
      .filter(
        ({ name, driver }) =>
          givesVerdictsOnly(rig, name) || (driver === 'recorded' && holdsVerdicts(summary, name)),
      )
      .map(({ name }) => name),
    sources: summary.sources.map(({ source }) => source),
    renamings: rig.stimulus.variants.flatMap(({ name, variant }) =>
      RENAMINGS.some((one) => one === variant) ? name : [],
    ),
    changes: rig.stimulus.variants.flatMap(({ name, variant, own }) =>
      own || variant === 'shuffle-tools' ? name : [],
    ),
    looks: column.looks ?? [],
    lateChanges: column.lateChanges ?? 0,
    materials: column.materials,
    metrics: lookUp([...summary.metrics, ...summary.pooledMetrics]),
    flips: lookUp(summary.flips),
    change: lookUp(summary.variantDifferences),
    query: ({ subject, variant, source }, grade) => ({
      ...estimates.query([], { subject, variant, source }),
      grade,
    }),
    title(subject) {
      const fitted = summary.thresholds?.find((one) => one.subject === subject);
      const marks = [
        rig.roster.some(({ name, driver }) => name === subject && driver === 'recorded') &&
          locale.say('recorded', 'übernommen'),
        fitted &&
          (fitted.value === null
            ? locale.say('no threshold fits', 'keine Schwelle passt')
            : `≥ ${exactly(locale, Number(fitted.value.toPrecision(4)))}`),
      ].filter(Boolean);
      return marks.length > 0 ? `${subject} (${marks.join(', ')})` : subject;
    },
    id: (name) => (number === 0 ? name : `${name}-machine-${number + 1}`),
  };
}

/** A summary keeps no scores, so two values are known by their marks: empty inner bins, and no gain from ranking. */
function holdsVerdicts({ curves, metrics }: Summary, subject: string): boolean {
  const isOwn = (slice: Slice): boolean => slice.subject === subject;
  const inner = curves
    .filter(isOwn)
    .flatMap(({ positives, negatives }) => [...positives.slice(1, -1), ...negatives.slice(1, -1)]);
  const gains = metrics.filter(isOwn).map((entry) => (entry.auroc ?? 0) - (entry.balancedAccuracy ?? 0));
  return inner.every((rows) => rows === 0) && gains.every((gain) => Math.abs(gain) < 1e-9);
}

/** A slice without graded cells counts as not measured. */
function lookUp<T extends Slice & { n: number }>(entries: readonly T[]): (slice: Slice) => T | undefined {
  const keyOf = ({ subject, variant, source }: Slice): string => JSON.stringify([subject, variant, source]);
  const byKey = new Map(entries.filter(({ n }) => n > 0).map((entry) => [keyOf(entry), entry]));
  return (slice) => byKey.get(keyOf(slice));
}

export function original(subject: string, source: string): Slice {
  return { subject, variant: ORIGINAL, source };
}

type TableParts = Pick<Table, 'caption' | 'rows' | 'note'> & {
  /** The titles of the leading columns, which hold words. */
  words: string[];
  /** The columns that follow, which hold figures. */
  figures: (string | { title: string; group: string })[];
};

/** Nothing where there are no rows. */
export function table(view: View, id: string, { words, figures, ...parts }: TableParts): Block[] {
  if (parts.rows.length === 0) return [];
  const columns: Table['columns'] = [
    ...words.map((title) => ({ title })),
    ...figures.map((column) => ({
      ...(typeof column === 'string' ? { title: column } : column),
      align: 'right' as const,
    })),
  ];
  return [{ type: 'table', id: view.id(id), columns, ...parts }];
}

/** Nothing where there are no blocks. */
export function section(view: View, id: string, title: string, blocks: Block[]): Block[] {
  return blocks.length === 0 ? [] : [{ type: 'section', id: view.id(id), title, blocks }];
}

/** The subject's group, if several of its training seeds were measured. */
export function groupOf({ rig, subjects }: View, subject: string): { name: string } | undefined {
  return rig.analysis.groups.find(
    (group) =>
      group.subjects.includes(subject) && count(group.subjects, (name) => subjects.includes(name)) > 1,
  );
}
