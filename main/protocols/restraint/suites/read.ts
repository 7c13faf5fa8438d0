import type { RigPath } from '../../../base/findings.ts';
import type { Json } from '../../../base/json.ts';
import { spread } from '../../../base/lists.ts';
import { createLocale } from '../../../document/locale.ts';
import type { RigFiles } from '../../rig-files.ts';
import { member } from '../grading/values.ts';
import type { Building } from '../resolving/render.ts';
import { resolveSituation, type ResolvedSituation } from '../resolving/situation.ts';
import type { SituationSource, SuiteSource } from '../schema.ts';
import { OWN_SOURCE, type SkippedRow, type SuiteRecord } from '../shapes.ts';
import { convertBfcl } from './bfcl.ts';
import { describeSkip } from './reasons.ts';
import { linesOf, parseJson, Unconvertible, type Line } from './rows.ts';
import { convertWhen2Call } from './when2call.ts';

export interface Suite {
  record: SuiteRecord;
  situations: ResolvedSituation[];
}

type Converter = (row: unknown) => SituationSource;

export function readSuites(rig: Building, files: RigFiles): Suite[] {
  const ids = new Set(rig.situations.map(({ id }) => id));
  const names = new Set([OWN_SOURCE, ...ids]);
  return rig.suites.map((suite, index) => {
    const place = ['suites', index];
    if (names.has(suite.name)) {
      throw files.problem([...place, 'name'], `The name "${suite.name}" is taken.`, 'Choose another.');
    }
    names.add(suite.name);
    const lines = linesOf(files.text(suite.file, [...place, 'file']));
    const { converted, skipped } = convertLines(rig, suite, lines, converterOf(suite, files, place), ids);
    if (converted.length === 0) {
      const first = skipped[0]
        ? ` In ${skipped[0].row}, ${describeSkip(skipped[0], createLocale('en'))}.`
        : '';
      throw files.problem(
        [...place, 'file'],
        `No row of "${suite.name}" makes a situation.${first}`,
        'Check `format` and that the file is JSON Lines. BFCL rows that want a call also need `answers`.',
      );
    }
    const situations = spread(converted, suite.sample ?? converted.length);
    const { name, format } = suite;
    return { record: { name, format, rows: lines.length, used: situations.length, skipped }, situations };
  });
}

function convertLines(
  rig: Building,
  suite: SuiteSource,
  lines: readonly Line[],
  convert: Converter,
  ids: Set<string>,
): { converted: ResolvedSituation[]; skipped: SkippedRow[] } {
  const converted: ResolvedSituation[] = [];
  const skipped: SkippedRow[] = [];
  const complain = (path: RigPath): Error => new Unconvertible('other-shape', path.join('.'));
  for (const { number, text } of lines) {
    let row = `line ${number}`;
    try {
      const value = parseJson(text);
      row = idOf(value) ?? row;
      const situation = convert(value);
      if (ids.has(situation.id)) throw new Unconvertible('repeated-id');
      converted.push(resolveSituation(rig, suite.name, situation, complain));
      ids.add(situation.id);
    } catch (error) {
      if (!(error instanceof Unconvertible)) throw error;
      skipped.push({ row, reason: error.reason, about: error.about });
    }
  }
  return { converted, skipped };
}

function converterOf({ format, answers }: SuiteSource, files: RigFiles, place: RigPath): Converter {
  const atAnswers = [...place, 'answers'];
  if (format === 'when2call') {
    if (answers === undefined) return convertWhen2Call;
    throw files.problem(atAnswers, "When2Call's rows hold their own answers.", 'Remove `answers`.');
  }
  const byId = new Map<string, unknown>();
  for (const { number, text } of linesOf(answers === undefined ? '' : files.text(answers, atAnswers))) {
    try {
      const answer = parseJson(text);
      byId.set(idOf(answer) ?? '', answer);
    } catch {
      throw files.problem(
        atAnswers,
        `Line ${number} of the answers is not valid JSON.`,
        'Fetch the file again.',
      );
    }
  }
  return (row) => convertBfcl(row, byId);
}

function idOf(row: unknown): string | null {
  const id = member(row as Json, 'id') ?? member(row as Json, 'uuid');
  return typeof id === 'string' ? id : null;
}
