import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isJsonObject, type Json, type JsonObject } from '../../../../main/base/json.ts';
import type { RigPath } from '../../../../main/base/findings.ts';
import { useLocale } from '../../../client/locale.ts';
import { Button, IconButton } from '../../../ui/button.tsx';
import { Select, TextInput } from '../../../ui/fields.tsx';
import { valueAt } from '../yaml/outline.ts';
import { type Bound, Data, Help, usePlace, Words } from './controls.tsx';
import { freeName, keyAt, textOf, useForm } from './form.ts';

/** What a level can be given here, with a first value where the rig has none. Other keys stay as they are written. */
const KEYS: [path: string, first: Json][] = [
  ['system', ''],
  ['prompt', ''],
  ['generation.think', true],
  ['generation.temperature', 0.7],
  ['generation.num_predict', 4096],
  ['generation.format', 'json'],
  ['tool_names', 'snake'],
  ['guard', null],
];

function entriesOf(value: Json | undefined): [string, Json][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

/** `vary`: factors, their levels, and what each level changes. */
export function Setups({ at, label }: Bound): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  const { value, set } = usePlace(at);
  const factors = entriesOf(value);
  const fresh: [string, string, JsonObject][] = [
    [
      say('Another system prompt', 'Ein anderer Systemprompt'),
      'wording',
      { first: {}, second: { system: textOf(rig.system) } },
    ],
    [
      say('With and without reasoning', 'Mit und ohne Denktext'),
      'think',
      { plain: {}, thinking: { generation: { think: true, num_predict: 4096 } } },
    ],
    [
      say('Another temperature', 'Eine andere Temperatur'),
      'temperature',
      { first: {}, warmer: { generation: { temperature: 0.7 } } },
    ],
  ];
  const add = (name: string, levels: JsonObject): void =>
    set(
      Object.fromEntries([
        ...factors,
        [
          freeName(
            name,
            factors.map(([factor]) => factor),
          ),
          levels,
        ],
      ]),
    );
  return (
    <fieldset className="stack form-section">
      <legend className="form-legend">{label}</legend>
      <Help
        text={say(
          'Every combination is measured, and each level is compared with the first of its factor.',
          'Jede Kombination wird gemessen und jede Stufe mit der ersten ihres Faktors verglichen.',
        )}
      />
      {factors.map(([factor]) => (
        <Factor key={factor} at={[...at, factor]} />
      ))}
      <div className="row wrap form-actions">
        {fresh.map(([title, name, levels]) => (
          <Button key={name} variant="quiet" icon={Plus} onClick={() => add(name, levels)}>
            {title}
          </Button>
        ))}
      </div>
    </fieldset>
  );
}

function Factor({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const { edit } = useForm();
  const levels = entriesOf(usePlace(at).value).map(([level]) => level);
  return (
    <div className="stack card">
      <Name at={at} label={say('Factor', 'Faktor')} removable />
      {levels.map((level) => (
        <Level key={level} at={[...at, level]} removable={levels.length > 2} />
      ))}
      <div className="row">
        <Button variant="quiet" icon={Plus} onClick={() => edit([[...at, freeName('other', levels)], {}])}>
          {say('Add a level', 'Stufe hinzufügen')}
        </Button>
      </div>
    </div>
  );
}

function Level({ at, removable }: { at: RigPath; removable: boolean }): ReactNode {
  const { say } = useLocale();
  const { rig, keys, edit } = useForm();
  const given = entriesOf(valueAt(rig, at)).flatMap(([key, value]) =>
    key === 'generation' ? entriesOf(value).map(([name]) => `${key}.${name}`) : key,
  );
  const offered = KEYS.filter(([path]) => !given.includes(path) && keyAt(keys, path.split('.')));
  const add = (path: string): void =>
    edit([
      [...at, ...path.split('.')],
      valueAt(rig, [path]) ?? KEYS.find(([key]) => key === path)?.[1] ?? null,
    ]);
  return (
    <div className="stack tight setup-level">
      <Name at={at} label={say('Level', 'Stufe')} removable={removable}>
        <Select
          aria-label={say('Change a key', 'Einen Schlüssel ändern')}
          options={[['', say('Change…', 'Ändern …')], ...offered.map(([path]) => [path, path] as const)]}
          value=""
          onChange={add}
        />
      </Name>
      {given.length === 0 && <Help text={say('As the rig has it.', 'Wie im Prüfstand.')} />}
      {given.map((path) => {
        const bound = { at: [...at, ...path.split('.')], label: path };
        return path === 'system' || path === 'prompt' ? (
          <Words key={path} {...bound} rows={2} code />
        ) : (
          <Data key={path} {...bound} />
        );
      })}
    </div>
  );
}

/** The key at `at`. It is renamed in its place when the field is left. */
function Name({
  at,
  label,
  removable,
  children,
}: {
  at: RigPath;
  label: string;
  removable: boolean;
  children?: ReactNode;
}): ReactNode {
  const { say } = useLocale();
  const { rig, edit } = useForm();
  const { set } = usePlace(at);
  const name = String(at.at(-1));
  const [typed, setTyped] = useState(name);
  const rename = (): void => {
    const all = entriesOf(valueAt(rig, at.slice(0, -1)));
    const wanted = typed.trim();
    if (!wanted || all.some(([key]) => key === wanted)) return setTyped(name);
    edit([
      at.slice(0, -1),
      Object.fromEntries(all.map(([key, value]) => [key === name ? wanted : key, value])),
    ]);
  };
  return (
    <div className="row">
      <strong className="setup-kind">{label}</strong>
      <TextInput aria-label={`${label} ${name}`} value={typed} onChange={setTyped} onBlur={rename} />
      {children}
      {removable && (
        <IconButton
          label={say(`Remove ${name}`, `${name} entfernen`)}
          icon={Trash2}
          onClick={() => set(undefined)}
        />
      )}
    </div>
  );
}
