import type { ReactNode } from 'react';
import type { Locale } from '../../../../main/document/locale.ts';
import { useLocale } from '../../../app/locale.ts';
import { Section } from '../../../ui/page.tsx';
import { Choice, Figure, Grid, More, Words } from './controls.tsx';

export function seedWords({ say }: Locale): [string, string][] {
  return [
    ['same', say('The same in each pass', 'In jedem Durchgang gleich')],
    ['per-pass', say('A new one in each pass', 'In jedem Durchgang neu')],
  ];
}

export function PromptForm(): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  return (
    <>
      <div className="stack">
        <Choice
          at={['interface']}
          label={say('How the model learns of the tools', 'Wie das Modell von den Werkzeugen erfährt')}
          options={[
            ['prompt', say('From the system prompt', 'Aus dem Systemprompt')],
            [
              'native',
              say('Through the server’s tool interface', 'Über die Werkzeugschnittstelle des Servers'),
            ],
          ]}
        />
        <Words
          at={['system']}
          rows={3}
          code
          label={say('System prompt', 'Systemprompt')}
          hint={say(
            '{{tools}} stands for the list of tools. The preview shows what is sent.',
            '{{tools}} steht für die Liste der Werkzeuge. Die Vorschau zeigt, was gesendet wird.',
          )}
        />
        <More
          label={say(
            'Keys of the reply, and wording of results',
            'Schlüssel der Antwort und Wortlaut von Ergebnissen',
          )}
          used={[['reply'], ['result_message']]}
        >
          <Grid>
            <Words at={['reply', 'tool']} code label={say('Key of the tool', 'Werkzeug')} />
            <Words at={['reply', 'arguments']} code label={say('Key of the arguments', 'Argumente')} />
            <Words at={['reply', 'answer']} code label={say('Key of the answer', 'Antwort')} />
          </Grid>
          <Words
            at={['result_message']}
            rows={2}
            code
            label={say('A scripted tool result', 'Ein vorgegebenes Werkzeugergebnis')}
          />
        </More>
      </div>
      <Section title={say('Repeats', 'Wiederholungen')}>
        <Grid>
          <Figure at={['passes']} label={say('Passes', 'Durchgänge')} />
          <Choice at={['seeds']} label="Seed" options={seedWords(locale)} />
        </Grid>
      </Section>
    </>
  );
}
