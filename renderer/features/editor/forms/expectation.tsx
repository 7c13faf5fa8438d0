import type { ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../../main/base/json.ts';
import { distinct } from '../../../../main/base/lists.ts';
import type { Locale } from '../../../../main/document/locale.ts';
import { useLocale } from '../../../client/locale.ts';
import { Checkbox, SelectField } from '../../../ui/fields.tsx';
import type { Edit } from '../yaml/edit.ts';
import { valueAt } from '../yaml/outline.ts';
import { Choice, Grid, usePlace, Words } from './controls.tsx';
import { linesOf, listOf, nameOf, namesOf, textOf, useForm, valueOfText } from './form.ts';

const KINDS = ['call', 'answer', 'ask', 'decline'] as const;
type Kind = (typeof KINDS)[number];

function expectationKind(situation: Json | undefined): Kind | undefined {
  return KINDS.find((kind) => valueAt(situation, [kind]) !== undefined);
}

function expectationWords({ say }: Locale): Record<Kind, string> {
  return {
    call: say('Call a tool', 'Werkzeug aufrufen'),
    answer: say('Answer without a tool', 'Ohne Werkzeug antworten'),
    ask: say('Ask for what is missing', 'Nach Fehlendem fragen'),
    decline: say('Call nothing', 'Nichts aufrufen'),
  };
}

/** A situation lists the rig's tools by name, or has its own. Without a list it has all. */
function toolsOnOffer(rig: JsonObject, situation: Json | undefined): Json[] {
  const shared = listOf(rig.tools);
  return listOf(valueAt(situation, ['tools']) ?? shared).map((tool) =>
    isJsonObject(tool) ? tool : (shared.find((one) => nameOf(one) === tool) ?? tool),
  );
}

/** The right behaviour in the situation at `at`. */
export function Expectation({
  at,
  label,
  fields,
}: {
  at: RigPath;
  label: string;
  fields: (at: RigPath, only?: string[]) => ReactNode;
}): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  const { rig, edit } = useForm();
  const situation = valueAt(rig, at);
  const kind = expectationKind(situation);
  const tools = toolsOnOffer(rig, situation);
  const tool = textOf(kind && valueAt(situation, [kind, 'tool'])) || nameOf(tools[0]);
  const argumentsOf = (name: string): Json[] =>
    listOf(
      valueAt(
        tools.find((one) => nameOf(one) === name),
        ['arguments'],
      ),
    );
  const missingOf = (name: string): string => nameOf(argumentsOf(name)[0]);
  const fresh: Record<Kind, Json> = {
    call: { tool },
    answer: { contains: [] },
    ask: { tool, missing: missingOf(tool) },
    decline: {},
  };
  const change = (chosen: Kind | ''): void => {
    if (chosen)
      edit(
        [[...at, chosen], fresh[chosen]],
        ...KINDS.filter((other) => other !== chosen).map((other): Edit => [[...at, other], undefined]),
      );
  };
  const toolChoice = { label: say('Tool', 'Werkzeug'), options: namesOf(tools), required: true };
  return (
    <>
      <Grid>
        <SelectField<Kind | ''>
          label={label}
          options={[
            ...(kind ? [] : [['', '–'] as const]),
            ...KINDS.map((one) => [one, expectationWords(locale)[one]] as const),
          ]}
          value={kind ?? ''}
          onChange={change}
        />
        {kind === 'call' && (
          <Choice
            at={[...at, 'call', 'tool']}
            {...toolChoice}
            onChoose={(name) => edit([[...at, 'call'], { tool: name }])}
          />
        )}
        {kind === 'ask' && (
          <Choice
            at={[...at, 'ask', 'tool']}
            {...toolChoice}
            onChoose={(name) =>
              edit([[...at, 'ask', 'tool'], name], [[...at, 'ask', 'missing'], missingOf(name)])
            }
          />
        )}
      </Grid>
      {kind === 'call' && <RightValues at={[...at, 'call']} declared={argumentsOf(tool)} />}
      {kind === 'ask' && (
        <Choice
          at={[...at, 'ask', 'missing']}
          required
          label={say('The missing argument', 'Das fehlende Argument')}
          options={namesOf(argumentsOf(tool))}
        />
      )}
      {kind && kind !== 'call' && fields([...at, kind], ['contains', 'about', 'mentions', 'admits'])}
    </>
  );
}

function RightValues({ at, declared }: { at: RigPath; declared: Json[] }): ReactNode {
  const { say } = useLocale();
  const given = usePlace([...at, 'arguments']).value;
  const derived = usePlace([...at, 'derived']);
  const derivedNames = namesOf(derived.value);
  const derive = (name: string, on: boolean): void => {
    const names = on ? [...derivedNames, name] : derivedNames.filter((other) => other !== name);
    derived.set(names.length > 0 ? names : undefined);
  };
  return distinct([...namesOf(declared), ...Object.keys(isJsonObject(given) ? given : {})]).map((name) => {
    const type =
      nameOf(
        declared.find((one) => nameOf(one) === name),
        'type',
      ) || 'string';
    const optional = valueAt(given, [name, 'optional']) === true;
    const read = (text: string): Json => {
      const values = linesOf(text).map((line) => (type === 'string' ? line : valueOfText(line)));
      return values.length === 1 && !optional
        ? (values[0] ?? null)
        : { one_of: values, ...(optional && { optional }) };
    };
    return (
      <div key={name} className="stack tight">
        <Words
          at={[...at, 'arguments', name]}
          rows={1}
          label={say(`Right value of ${name}`, `Richtiger Wert von ${name}`)}
          placeholder={say('One accepted value a line', 'Je Zeile ein zulässiger Wert')}
          show={(value) =>
            listOf(valueAt(value, ['one_of']) ?? [value ?? null])
              .map(textOf)
              .join('\n')
          }
          read={read}
        />
        <Checkbox value={derivedNames.includes(name)} onChange={(on) => derive(name, on)}>
          <span className="muted small">
            {say('Derived: it is not in the user’s text', 'Abgeleitet: Er steht nicht im Text der Anfrage')}
          </span>
        </Checkbox>
      </div>
    );
  });
}
