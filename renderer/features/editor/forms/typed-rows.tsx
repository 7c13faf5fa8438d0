import type { ReactNode } from 'react';
import { isJsonObject } from '../../../../main/base/json.ts';
import { distinct } from '../../../../main/base/lists.ts';
import { useLocale } from '../../../client/locale.ts';
import { type Bound, Data, usePlace, Words } from './controls.tsx';
import { listOf, textOf, useForm } from './form.ts';
import { Items } from './items.tsx';

/** Rows with a field for each column that one of them has, or that a template names. */
export function TypedRows({ at, label }: Bound): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  const rows = listOf(usePlace(at).value).filter(isJsonObject);
  const named = [
    ...JSON.stringify([rig.prompt, rig.system, rig.checks]).matchAll(/\{\{\s*([\p{L}\p{N}_ -]+?)\s*\}\}/gu),
  ];
  const columns = distinct([
    ...rows.flatMap((row) => Object.keys(row)),
    ...named.map(([, name = '']) => name),
  ]).filter((name) => name !== 'reply');
  const [first = '', second = ''] = columns.filter((name) => name !== 'id');
  const cell = (row: unknown, column: string): string => (isJsonObject(row) ? textOf(row[column]) : '');
  return (
    <fieldset className="stack form-section">
      <legend className="form-legend">{label}</legend>
      <Items
        at={at}
        nameKey="id"
        title={(row) => cell(row, first)}
        summary={(row) => cell(row, second)}
        fresh={[
          [
            say('Add a row', 'Zeile hinzufügen'),
            Object.fromEntries(columns.map((name) => [name, name === 'id' ? 'row' : ''])),
          ],
        ]}
      >
        {(path, row) =>
          columns.map((column) => {
            const Control = isJsonObject(row) && typeof row[column] === 'object' ? Data : Words;
            return <Control key={column} at={[...path, column]} label={column} required rows={1} />;
          })
        }
      </Items>
    </fieldset>
  );
}
