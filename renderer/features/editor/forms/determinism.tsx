import type { ReactNode } from 'react';
import { useLocale } from '../../../app/locale.ts';
import { Section } from '../../../ui/page.tsx';
import { valueAt } from '../yaml/outline.ts';
import { Figure, Ticks, Words } from './controls.tsx';
import { nameOf, textOf } from './form.ts';
import { Generation } from './generation.tsx';
import { Items } from './items.tsx';
import { seedWords } from './prompt.tsx';

export function PromptsForm(): ReactNode {
  const { say } = useLocale();
  return (
    <div className="stack">
      <Words at={['system']} rows={1} label={say('System prompt for all', 'Systemprompt für alle')} />
      <Items
        at={['prompts']}
        nameKey="id"
        summary={(prompt) => nameOf(prompt, 'user')}
        fresh={[[say('Add a prompt', 'Prompt hinzufügen'), { id: 'prompt', user: '' }]]}
      >
        {(at) => (
          <>
            <Words at={[...at, 'id']} required label={say('Name of the prompt', 'Name des Prompts')} />
            <Words at={[...at, 'user']} required rows={2} label={say('The user says', 'Die Anfrage')} />
            <Words
              at={[...at, 'system']}
              rows={1}
              label={say('A system prompt of its own', 'Eigener Systemprompt')}
            />
          </>
        )}
      </Items>
    </div>
  );
}

export function RepeatsForm(): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  return (
    <>
      <div className="stack">
        <Figure at={['passes']} label={say('Passes', 'Durchgänge')} />
        <Ticks
          at={['starts']}
          label={say('Starts', 'Start')}
          options={[
            ['cold', say('Cold: reloaded each time', 'Kalt: jedes Mal neu geladen')],
            ['warm', say('Warm: asked once before', 'Warm: vorher einmal gefragt')],
          ]}
        />
        <Ticks at={['seeds']} label="Seeds" options={seedWords(locale)} />
      </div>
      <Section title={say('Settings to compare', 'Verglichene Einstellungen')}>
        <Items
          at={['settings']}
          nameKey="id"
          summary={(setting) => textOf(valueAt(setting, ['generation']))}
          fresh={[
            [
              say('Add settings', 'Einstellungen hinzufügen'),
              { id: 'sampled', generation: { temperature: 1 } },
            ],
          ]}
        >
          {(at) => (
            <>
              <Words
                at={[...at, 'id']}
                required
                label={say('Name of the settings', 'Name der Einstellungen')}
              />
              <Generation at={[...at, 'generation']} />
            </>
          )}
        </Items>
      </Section>
    </>
  );
}
