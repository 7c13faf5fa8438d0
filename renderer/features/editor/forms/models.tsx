import { useId, type ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import { isJsonObject } from '../../../../main/base/json.ts';
import { useLocale } from '../../../app/locale.ts';
import { Section } from '../../../ui/page.tsx';
import { valueAt } from '../yaml/outline.ts';
import { Grid, usePlace, Words } from './controls.tsx';
import { listOf, textOf } from './form.ts';
import { Generation } from './generation.tsx';
import { Items } from './items.tsx';
import { ModelPicker, useInstalledModels } from './model-picker.tsx';

export function ModelsForm(): ReactNode {
  const { say } = useLocale();
  const { value, set, onFocus } = usePlace(['models']);
  const models = listOf(value);
  const names = models.filter((model) => typeof model === 'string');
  const pick = (picked: string[]): void =>
    set([
      ...models.filter((model) => typeof model !== 'string' || picked.includes(model)),
      ...picked.filter((name) => !names.includes(name)),
    ]);
  return (
    <>
      <div className="stack">
        <div onFocus={onFocus}>
          <ModelPicker value={names} onChange={pick} />
        </div>
        <Items
          at={['models']}
          only={isJsonObject}
          summary={(model) => textOf(valueAt(model, ['openai', 'url']) ?? valueAt(model, ['model']))}
          fresh={[
            [
              say('With its own settings', 'Mit eigenen Einstellungen'),
              { name: 'thinking', model: names[0] ?? '', generation: { think: true } },
            ],
            [
              say('On an OpenAI-compatible server', 'Auf OpenAI-kompatiblem Server'),
              { name: 'served', openai: { url: '' } },
            ],
          ]}
        >
          {(at, model) => (
            <>
              <Words at={[...at, 'name']} required label={say('Name in tables', 'Name in Tabellen')} />
              {valueAt(model, ['openai']) === undefined ? (
                <OllamaName at={[...at, 'model']} />
              ) : (
                <Served at={[...at, 'openai']} />
              )}
              <Generation at={[...at, 'generation']} />
            </>
          )}
        </Items>
      </div>
      <Section title={say('Settings for all models', 'Einstellungen für alle Modelle')}>
        <Generation at={['generation']} />
      </Section>
    </>
  );
}

export function OllamaName({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const list = useId();
  const status = useInstalledModels().data;
  return (
    <>
      <Words at={at} list={list} label={say('Model in Ollama', 'Modell in Ollama')} />
      <datalist id={list}>
        {status?.reachable && status.models.map(({ name }) => <option key={name} value={name} />)}
      </datalist>
    </>
  );
}

function Served({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  return (
    <>
      <Words
        at={[...at, 'url']}
        required
        label={say('Address', 'Adresse')}
        placeholder="http://localhost:8080/v1"
      />
      <Grid>
        <Words at={[...at, 'model']} label={say('Model on that server', 'Modell auf diesem Server')} />
        <Words
          at={[...at, 'api_key_env']}
          label={say('Variable with the API key', 'Variable mit dem API-Schlüssel')}
        />
      </Grid>
    </>
  );
}
