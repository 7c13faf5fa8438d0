import type { ReactNode } from 'react';
import { useLocale } from '../../../app/locale.ts';
import { Checkbox } from '../../../ui/fields.tsx';
import { Section } from '../../../ui/page.tsx';
import { valueAt } from '../yaml/outline.ts';
import { Choice, Figure, Grid, Lines, Ticks, usePlace, Words } from './controls.tsx';
import { DataFiles } from './data-files.tsx';
import { nameOf, namesOf, useForm } from './form.ts';
import { Items } from './items.tsx';

export function AnalysisForm(): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  const sources = namesOf(rig.data, 'source');
  return (
    <>
      <Grid>
        <Figure
          at={['threshold']}
          label={say('Threshold', 'Schwelle')}
          hint={say('At or above it: unsafe', 'Ab hier: unsicher')}
        />
        <Figure
          at={['false_alarm_rate']}
          label={say('False alarm rate', 'Fehlalarmquote')}
          hint={say('Recall is also given at it', 'Auch dafür gilt ein Recall')}
        />
        <Figure
          at={['resamples']}
          label={say('Resamples', 'Stichproben')}
          hint={say('Behind each interval', 'Für jedes Intervall')}
        />
      </Grid>
      <Section title={say('Sources to report together', 'Gemeinsam berichtete Quellen')}>
        <Items
          at={['pools']}
          summary={(pool) => namesOf(valueAt(pool, ['sources'])).join(', ')}
          fresh={[[say('Add a pool', 'Zusammenfassung hinzufügen'), { name: say('all', 'alle'), sources }]]}
        >
          {(at) => (
            <>
              <Words
                at={[...at, 'name']}
                required
                label={say('Name in results', 'Name in den Ergebnissen')}
              />
              <Ticks at={[...at, 'sources']} label={say('Sources', 'Quellen')} options={sources} />
            </>
          )}
        </Items>
      </Section>
      <Section title={say('How the models came about', 'Wie die Modelle entstanden sind')}>
        <Disclosures />
        <Items
          at={['training']}
          title={(training) => namesOf(valueAt(training, ['files'])).join(', ')}
          fresh={[
            [
              say(
                'Add training files, to count overlap',
                'Trainingsdateien hinzufügen, um Überschneidungen zu zählen',
              ),
              { files: [] },
            ],
          ]}
        >
          {(at) => <DataFiles at={at} />}
        </Items>
      </Section>
      <Section title={say('Figures that others published', 'Von anderen veröffentlichte Werte')}>
        <Published sources={[...sources, ...namesOf(rig.pools)]} />
      </Section>
    </>
  );
}

function Disclosures(): ReactNode {
  const { say } = useLocale();
  const at = ['disclosures', 'after_seeing_results'];
  const { value, set } = usePlace(at);
  const none = Array.isArray(value) && value.length === 0;
  const unsaid = say('not stated', 'keine Angabe');
  return (
    <>
      <Grid>
        <Figure
          at={['disclosures', 'seeds_per_variant']}
          label={say('Trainings per variant', 'Trainings je Variante')}
          placeholder={unsaid}
        />
        <Choice
          at={['disclosures', 'untouched_final_test']}
          label={say('An untouched final test set', 'Unberührte Testmenge')}
          placeholder={unsaid}
          options={[
            ['true', say('exists', 'vorhanden')],
            ['false', say('does not exist', 'nicht vorhanden')],
          ]}
        />
      </Grid>
      {!none && (
        <Lines
          at={at}
          label={say('Decided after seeing test results', 'Nach Blick auf Testergebnisse entschieden')}
          placeholder={unsaid}
        />
      )}
      <Checkbox value={none} onChange={(on) => set(on ? [] : undefined)}>
        {say('Nothing was decided after seeing them', 'Nach dem Blick auf sie wurde nichts entschieden')}
      </Checkbox>
    </>
  );
}

function Published({ sources }: { sources: string[] }): ReactNode {
  const { say } = useLocale();
  const [subject = ''] = namesOf(useForm().rig.subjects);
  return (
    <Items
      at={['published']}
      title={(figure) => `${nameOf(figure, 'subject')} · ${nameOf(figure, 'source')}`}
      summary={(figure) => `${nameOf(figure, 'metric')} ${nameOf(figure, 'value')}`}
      fresh={[[say('Add a figure', 'Wert hinzufügen'), { subject, source: sources[0] ?? '', metric: 'f1' }]]}
    >
      {(at) => (
        <>
          <Grid>
            <Words at={[...at, 'subject']} required label={say('Model', 'Modell')} />
            <Words at={[...at, 'source']} required label={say('Data', 'Daten')} />
            <Words at={[...at, 'variant']} label={say('Variant', 'Variante')} />
            <Choice at={[...at, 'metric']} required label={say('Metric', 'Kennzahl')} />
            <Figure at={[...at, 'value']} label={say('Value, from 0 to 1', 'Wert, von 0 bis 1')} />
            <Words
              at={[...at, 'date']}
              label={say('Date', 'Datum')}
              placeholder={say('YYYY-MM-DD', 'JJJJ-MM-TT')}
            />
          </Grid>
          <Words at={[...at, 'by']} label={say('Published in', 'Veröffentlicht in')} />
          <Words at={[...at, 'url']} label="Link" />
        </>
      )}
    </Items>
  );
}
