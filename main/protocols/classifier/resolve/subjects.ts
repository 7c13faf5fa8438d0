import type { RigPath } from '../../../base/findings.ts';
import { distinct } from '../../../base/lists.ts';
import type { TextField } from '../../../base/rows.ts';
import { resolveJudge } from '../../../subjects/judge/settings.ts';
import { resolveOnnx } from '../../../subjects/onnx/settings.ts';
import { resolveCommand, withoutPath } from '../../program.ts';
import type { RigFiles } from '../../rig-files.ts';
import type { SubjectSource } from '../schema.ts';
import { fieldsRead, type RowSubject } from '../subjects.ts';
import type { MappedTable } from './tables.ts';

export interface ResolvedSubject {
  subject: RowSubject;
  location: string | null;
}

export function resolveSubject(source: SubjectSource, files: RigFiles, builder: number): ResolvedSubject {
  const { name, onnx, command } = source;
  if (command) {
    const { shown, location } = resolveCommand(command.run, files, command.pin);
    return {
      subject: {
        name,
        driver: 'command',
        settings: { run: shown, fields: distinct(command.fields), pin: command.pin.map(withoutPath) },
      },
      location,
    };
  }
  if (!onnx) return { subject: subjectWithoutFolder(source, builder), location: null };
  const { settings, location } = resolveOnnx(
    onnx,
    (path) => files.path(path),
    (path) => files.exists(path),
  );
  return { subject: { name, driver: 'onnx', settings }, location };
}

function subjectWithoutFolder(
  { name, judge, rule, probe, recorded }: SubjectSource,
  builder: number,
): RowSubject {
  if (judge) return { name, driver: 'judge', settings: resolveJudge(judge, builder) };
  if (rule) return { name, driver: 'rule', settings: rule };
  if (probe) return { name, driver: 'probe', settings: probe };
  if (recorded) return { name, driver: 'recorded', settings: recorded };
  throw new RangeError(`The schema let the subject ${name} through without a kind`);
}

/** A missing field must not pass for an empty one: the model would score nothing, and the result look real. */
export function requireFields(
  roster: readonly RowSubject[],
  tables: readonly MappedTable[],
  files: RigFiles,
): void {
  roster.forEach((subject, index) => {
    const at: RigPath = ['subjects', index, subject.driver];
    for (const field of [...fieldsRead(subject), ...groupingField(subject)]) {
      const lacking = tables.find((table) => !table.fields.includes(field));
      if (!lacking) continue;
      throw files.problem(
        at,
        `"${subject.name}" reads the field ${field}, which ${lacking.name} does not have.`,
        `Name its column with \`columns: {${field}: …}\`, or let the subject read another field. The file's columns are: ${lacking.table.columns.slice(0, 30).join(', ')}.`,
      );
    }
  });
}

function groupingField({ driver, settings }: RowSubject): TextField[] {
  if (driver !== 'probe' || settings.group_by === 'task' || settings.group_by === 'id') return [];
  return [settings.group_by];
}
