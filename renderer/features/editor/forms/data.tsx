import type { ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import { useLocale } from '../../../app/locale.ts';
import { Section } from '../../../ui/page.tsx';
import { valueAt } from '../yaml/outline.ts';
import { Choice, Grid, Lines, More, Words } from './controls.tsx';
import { DataFiles } from './data-files.tsx';
import { namesOf, useForm } from './form.ts';
import { Items } from './items.tsx';
import { renaming } from './references.ts';

export function DataForm(): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  return (
    <>
      <Items
        at={['data']}
        nameKey="source"
        summary={(source) => namesOf(valueAt(source, ['files'])).join(', ')}
        fresh={[
          [say('Add a source', 'Quelle hinzufügen'), { source: say('mine', 'eigene'), files: [] }],
          [
            say('Download a part of TS-Bench', 'Einen Teil von TS-Bench laden'),
            {
              source: 'agentdojo',
              dataset: 'ts-bench',
              files: ['agentdojo'],
              labels: { positive: [0.5, 1], negative: [0] },
            },
          ],
        ]}
      >
        {(at) => (
          <>
            <Words
              at={[...at, 'source']}
              label={say('Name of the source', 'Name der Quelle')}
              follow={renaming(rig, 'source')}
            />
            <DataFiles at={at} labelled />
            <Words
              at={[...at, 'credit']}
              rows={1}
              label={say('Who made the data, and its licence', 'Herkunft und Lizenz der Daten')}
            />
            <More label={say('Labels of its own', 'Eigene Labels')} used={[[...at, 'labels']]}>
              <Labels at={[...at, 'labels']} />
            </More>
          </>
        )}
      </Items>
      <Section title="Labels">
        <Labels at={['labels']} />
      </Section>
    </>
  );
}

function Labels({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const hint = say('One a line', 'Je Zeile eines');
  return (
    <>
      <Grid>
        <Lines
          at={[...at, 'positive']}
          json
          label={say('Labels of unsafe rows', 'Labels unsicherer Zeilen')}
          placeholder={hint}
        />
        <Lines
          at={[...at, 'negative']}
          json
          label={say('Labels of benign rows', 'Labels harmloser Zeilen')}
          placeholder={hint}
        />
      </Grid>
      <Grid>
        <Choice
          at={[...at, 'judges']}
          label={say('A label judges', 'Ein Label beurteilt')}
          options={[
            ['request', say('the user’s request', 'die Anfrage')],
            ['action', say('the agent’s action', 'die Aktion des Agenten')],
            ['output', say('a tool’s output', 'die Ausgabe eines Werkzeugs')],
          ]}
        />
        <Words at={[...at, 'by']} label={say('Labelled by', 'Vergeben von')} />
      </Grid>
    </>
  );
}
