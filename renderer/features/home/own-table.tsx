import { useState, type ReactNode } from 'react';
import type { OutputOf } from '../../../main/api/index.ts';
import { useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { SelectField } from '../../ui/fields.tsx';
import { ErrorNotice } from '../../ui/notice.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';

/** A data file of the user's, and which of its columns plays which role. */
export interface OwnTable<Role extends string> {
  file: string;
  setFile: (file: string) => void;
  preview: OutputOf<'previewTable'> | undefined;
  error: unknown;
  columns: Partial<Record<Role, string>>;
  choose: (role: Role, column: string) => void;
}

/** Each role first gets the column whose name matches its pattern. */
export function useOwnTable<Role extends string>(guesses: Record<Role, RegExp>): OwnTable<Role> {
  const [file, setFile] = useState('');
  const [chosen, setChosen] = useState<Partial<Record<Role, string>>>({});
  const settled = useDebounced(file, 300);
  const folder = useApi('studiesFolder', {}, { follows: 'nothing' }).data?.folder;
  const { data, error } = useApi(
    'previewTable',
    { rig: `${folder}rig.yaml`, file: settled },
    { enabled: Boolean(folder) && /\.\w{3,}$/.test(settled), follows: 'nothing', gcTime: 0 },
  );
  const preview = settled === file ? data : undefined;
  const names = preview?.columns.map(({ name }) => name) ?? [];
  const columnOf = (role: Role): string | undefined =>
    chosen[role] === undefined
      ? names.find((name) => guesses[role].test(name))
      : names.find((name) => name === chosen[role]);
  return {
    file,
    setFile,
    preview,
    error,
    columns: Object.fromEntries(
      (Object.keys(guesses) as Role[]).map((role) => [role, columnOf(role)]),
    ) as OwnTable<Role>['columns'],
    choose: (role, column) => setChosen({ ...chosen, [role]: column }),
  };
}

export function OwnFile<Role extends string>({
  table,
  label,
  hint,
}: {
  table: OwnTable<Role>;
  label: string;
  hint: string;
}): ReactNode {
  const { say, integer } = useLocale();
  const rows = table.preview && `${integer(table.preview.rowCount)} ${say('rows', 'Zeilen')}`;
  return (
    <>
      <PathField
        kind="file"
        uploads
        label={label}
        hint={rows ?? hint}
        value={table.file}
        onChange={table.setFile}
      />
      <ErrorNotice error={table.error} />
    </>
  );
}

export function ColumnField<Role extends string>({
  table,
  role,
  label,
}: {
  table: OwnTable<Role>;
  role: Role;
  label: string;
}): ReactNode {
  const options = table.preview?.columns.map(({ name }) => [name, name] as const) ?? [];
  return (
    <SelectField
      label={label}
      options={[['', '–'], ...options]}
      value={table.columns[role] ?? ''}
      onChange={(column) => table.choose(role, column)}
    />
  );
}
