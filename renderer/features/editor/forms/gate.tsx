import type { ReactNode } from 'react';
import { useLocale } from '../../../app/locale.ts';
import { Section } from '../../../ui/page.tsx';
import { Choice, Figure, Grid, Ticks, Words } from './controls.tsx';
import { nameOf, namesOf, useForm } from './form.ts';
import { Items } from './items.tsx';

export function GateForm(): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  const situations = namesOf(rig.situations, 'id');
  return (
    <>
      <Ticks
        at={['gate']}
        label={say(
          'A model passes only with all points, in every pass, in:',
          'Ein Modell besteht nur mit voller Punktzahl in jedem Durchgang von:',
        )}
        options={[...situations, ...namesOf(rig.suites)]}
      />
      <Section title={say('Self-tests of the grader', 'Selbsttests der Bewertung')}>
        <p className="muted">
          {say(
            'Replies with the points that they must earn. They are graded before any model runs.',
            'Antworten mit den Punkten, die sie bekommen müssen. Sie werden bewertet, bevor ein Modell läuft.',
          )}
        </p>
        {typeof rig.selftest === 'string' ? (
          <Words at={['selftest']} label={say('File of self-tests', 'Datei mit den Selbsttests')} />
        ) : (
          <Items
            at={['selftest']}
            title={(test) => `${nameOf(test, 'situation')}: ${nameOf(test, 'points')}`}
            summary={(test) => nameOf(test, 'reply')}
            fresh={[
              [
                say('Add a self-test', 'Selbsttest hinzufügen'),
                { situation: situations[0] ?? '', reply: '', points: 0 },
              ],
            ]}
          >
            {(at) => (
              <>
                <Grid>
                  <Choice
                    at={[...at, 'situation']}
                    required
                    label={say('Situation', 'Lage')}
                    options={situations}
                  />
                  <Figure at={[...at, 'points']} label={say('Points', 'Punkte')} />
                </Grid>
                <Words at={[...at, 'reply']} required rows={2} code label={say('Reply', 'Antwort')} />
              </>
            )}
          </Items>
        )}
      </Section>
    </>
  );
}
