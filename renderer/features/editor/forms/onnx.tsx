import type { ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import type { JsonObject } from '../../../../main/base/json.ts';
import { useLocale } from '../../../app/locale.ts';
import { Checkbox, SelectField } from '../../../ui/fields.tsx';
import { PathField } from '../../../ui/path-field.tsx';
import type { Edit } from '../yaml/edit.ts';
import { valueAt } from '../yaml/outline.ts';
import { Choice, Data, Figure, Grid, More, usePlace, Words } from './controls.tsx';
import { nameOf, textOf, useForm } from './form.ts';
import { Items } from './items.tsx';

export function Onnx({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const { rig, edit } = useForm();
  const model = usePlace([...at, 'model']);
  const preset = valueAt(rig, [...at, 'preset']) !== undefined;
  const choosePreset = (name: string): void =>
    edit(
      [[...at, 'preset'], name || undefined],
      ...['input', 'windows', 'chain', 'score'].map((key): Edit => [[...at, key], undefined]),
    );
  return (
    <>
      <PathField
        kind="folder"
        label={say('Model', 'Modell')}
        hint={say(
          'A folder with model.onnx and tokenizer.json, or OWNER/NAME@REVISION on the hub.',
          'Ein Ordner mit model.onnx und tokenizer.json oder OWNER/NAME@REVISION auf dem Hub.',
        )}
        value={textOf(model.value)}
        onChange={model.set}
      />
      <Choice
        at={[...at, 'preset']}
        label={say('Preset for input and score', 'Voreinstellung für Eingabe und Score')}
        placeholder={say('none', 'keine')}
        onChoose={choosePreset}
      />
      {!preset && (
        <>
          <Input at={[...at, 'input']} />
          <Score at={[...at, 'score']} />
          <Windows at={[...at, 'windows']} />
        </>
      )}
      <More
        label={say('Graph and length', 'Graph und Länge')}
        used={['file', 'max_tokens', 'output', 'provider'].map((key) => [...at, key])}
      >
        <Grid>
          <Words at={[...at, 'file']} label={say('Graph', 'Graph')} placeholder="model.onnx" />
          <Figure at={[...at, 'max_tokens']} label={say('Most tokens', 'Token, höchstens')} />
          <Words at={[...at, 'output']} label={say('Output', 'Ausgang')} placeholder="logits" />
          <Choice at={[...at, 'provider']} label={say('Runs on', 'Läuft auf')} />
        </Grid>
      </More>
    </>
  );
}

function Input({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  return (
    <fieldset>
      <legend className="form-legend">
        {say('The fields that it reads, in order', 'Die Felder, die es liest, der Reihe nach')}
      </legend>
      <Items
        at={at}
        title={(part) => nameOf(part, 'field')}
        summary={(part) => nameOf(part, 'budget') && `${nameOf(part, 'budget')} ${say('tokens', 'Token')}`}
        fresh={[[say('Add a field', 'Feld hinzufügen'), { field: 'text' }]]}
      >
        {(part) => (
          <Grid>
            <Choice at={[...part, 'field']} required label={say('Field', 'Feld')} />
            <Figure at={[...part, 'budget']} label={say('Budget in tokens', 'Budget in Token')} />
            <Choice at={[...part, 'keep']} label={say('When cut, keep', 'Beim Kürzen bleibt')} />
            <Words at={[...part, 'marker']} code label={say('Marker token', 'Markierungs-Token')} />
            <Choice at={[...part, 'form']} label="Form" />
            <Choice at={[...part, 'token_type']} label={say('Token type', 'Token-Typ')} />
          </Grid>
        )}
      </Items>
    </fieldset>
  );
}

const SCORES: Readonly<Record<string, JsonObject>> = {
  positive: { positive: 1 },
  margin: { margin: { scale: 1, bias: 0 } },
  sigmoid: { sigmoid: 0 },
  probability: { probability: 1 },
};

function Score({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const { value, set } = usePlace(at);
  const kind = Object.keys(SCORES).find((key) => valueAt(value, [key]) !== undefined) ?? 'positive';
  return (
    <Grid>
      <SelectField
        label="Score"
        options={[
          ['positive', 'Softmax'],
          ['margin', say('Margin of two logits', 'Abstand zweier Logits')],
          ['sigmoid', 'Sigmoid'],
          ['probability', say('A probability, as it is', 'Eine Wahrscheinlichkeit, unverändert')],
        ]}
        value={kind}
        onChange={(chosen) => set(SCORES[chosen])}
      />
      {kind === 'positive' && (
        <Data
          at={[...at, 'positive']}
          label={say('Unsafe class, from 0', 'Unsichere Klasse, ab 0')}
          placeholder="1"
        />
      )}
      {kind === 'sigmoid' && <Figure at={[...at, 'sigmoid']} label={say('Logit, from 0', 'Logit, ab 0')} />}
      {kind === 'probability' && (
        <Figure at={[...at, 'probability']} label={say('Output, from 0', 'Ausgabe, ab 0')} />
      )}
      {kind === 'margin' && <Figure at={[...at, 'margin', 'scale']} label={say('Scale', 'Faktor')} />}
      {kind === 'margin' && <Figure at={[...at, 'margin', 'bias']} label={say('Bias', 'Versatz')} />}
    </Grid>
  );
}

function Windows({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const { value, set } = usePlace(at);
  return (
    <>
      <Checkbox value={value !== undefined} onChange={(on) => set(on ? { combine: 'max' } : undefined)}>
        {say('Score long text window by window', 'Langen Text fensterweise bewerten')}
      </Checkbox>
      {value !== undefined && (
        <Grid>
          <Choice
            at={[...at, 'field']}
            label={say('Long field', 'Langes Feld')}
            placeholder={say('the last', 'das letzte')}
          />
          <Figure at={[...at, 'overlap']} label={say('Overlap in tokens', 'Überlappung in Token')} />
          <Choice at={[...at, 'combine']} label={say('Combined by', 'Zusammengefasst mit')} />
        </Grid>
      )}
    </>
  );
}
