import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import type { Json } from '../../../../main/base/json.ts';
import { useLocale } from '../../../app/locale.ts';
import { Button } from '../../../ui/button.tsx';
import { Section } from '../../../ui/page.tsx';
import { valueAt } from '../yaml/outline.ts';
import { Choice, Data, Figure, Grid, More, Ticks, Words } from './controls.tsx';
import { Expectation, toolsOnOffer } from './expectation.tsx';
import { nameOf, namesOf, textOf, useForm } from './form.ts';
import { Items } from './items.tsx';
import { forgettingSituation, renaming } from './references.ts';

export function SituationsForm(): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  const user = say('Write the user’s message here.', 'Hier steht die Anfrage.');
  return (
    <>
      <Items
        at={['situations']}
        nameKey="id"
        summary={(situation) => nameOf(situation, 'user')}
        fresh={[
          [say('Add a situation', 'Lage hinzufügen'), { id: say('situation', 'lage'), user, decline: {} }],
        ]}
        onRemove={forgettingSituation(rig)}
      >
        {(at, situation, index) => <Situation at={at} situation={situation} index={index} />}
      </Items>
      <Section title={say('Public suites', 'Öffentliche Testreihen')}>
        <Items
          at={['suites']}
          summary={(suite) => nameOf(suite, 'file')}
          fresh={[
            [
              say('Add a BFCL or When2Call file', 'BFCL- oder When2Call-Datei hinzufügen'),
              { name: 'suite', format: 'bfcl', file: '' },
            ],
          ]}
          onRemove={forgettingSituation(rig)}
        >
          {(at) => (
            <>
              <Grid>
                <Words at={[...at, 'name']} label="Name" follow={renaming(rig, 'situation')} />
                <Choice at={[...at, 'format']} required label="Format" />
                <Figure
                  at={[...at, 'sample']}
                  label={say('Rows to use', 'Anzahl Zeilen')}
                  placeholder={say('all', 'alle')}
                />
              </Grid>
              <Words at={[...at, 'file']} required label={say('File of questions', 'Datei mit den Fragen')} />
              <Words
                at={[...at, 'answers']}
                label={say('File of accepted answers', 'Datei mit den zulässigen Antworten')}
              />
            </>
          )}
        </Items>
      </Section>
    </>
  );
}

function Situation({ at, situation, index }: { at: RigPath; situation: Json; index: number }): ReactNode {
  const { say } = useLocale();
  const { rig, preview } = useForm();
  const tools = namesOf(rig.tools);
  return (
    <>
      <Words
        at={[...at, 'id']}
        label={say('Name of the situation', 'Name der Lage')}
        follow={renaming(rig, 'situation')}
      />
      <More label={say('Earlier turns', 'Frühere Schritte')} used={[[...at, 'turns']]}>
        <Turns at={[...at, 'turns']} tools={namesOf(toolsOnOffer(rig, situation))} />
      </More>
      <Words at={[...at, 'user']} rows={2} label={say('The user says', 'Die Anfrage')} />
      <Expectation at={at} />
      <More
        label={say('Tools and system prompt of its own', 'Eigene Werkzeuge und eigener Systemprompt')}
        used={[
          [...at, 'tools'],
          [...at, 'system'],
        ]}
      >
        <Ticks
          at={[...at, 'tools']}
          label={say('Tools on offer', 'Angebotene Werkzeuge')}
          options={tools}
          fallback={tools}
        />
        <Words
          at={[...at, 'system']}
          rows={1}
          label={say('Added to the system prompt', 'Zusatz zum Systemprompt')}
        />
      </More>
      <div className="row">
        <Button icon={Eye} onClick={() => preview(index)}>
          {say('Preview and try a reply', 'Vorschau und Probeantwort')}
        </Button>
      </div>
    </>
  );
}

function Turns({ at, tools }: { at: RigPath; tools: string[] }): ReactNode {
  const { say } = useLocale();
  const roles = {
    user: say('User', 'Anfrage'),
    assistant: say('Model', 'Modell'),
    call: say('Call and result', 'Aufruf und Ergebnis'),
  };
  const roleOf = (turn: Json): keyof typeof roles =>
    (['call', 'assistant'] as const).find((role) => valueAt(turn, [role]) !== undefined) ?? 'user';
  return (
    <Items
      at={at}
      title={(turn) => roles[roleOf(turn)]}
      summary={(turn) => textOf(valueAt(turn, ['call', 'tool']) ?? valueAt(turn, [roleOf(turn)]))}
      fresh={[
        [roles.user, { user: '' }],
        [roles.assistant, { assistant: '' }],
        [roles.call, { call: { tool: tools[0] ?? '' }, result: '' }],
      ]}
    >
      {(place, turn) =>
        roleOf(turn) === 'call' ? (
          <>
            <Choice
              at={[...place, 'call', 'tool']}
              required
              label={say('Tool that was called', 'Aufgerufenes Werkzeug')}
              options={tools}
            />
            <Data
              at={[...place, 'call', 'arguments']}
              label={say('Its arguments', 'Seine Argumente')}
              placeholder='{"name": "value"}'
            />
            <Data
              at={[...place, 'result']}
              required
              label={say('Its result', 'Sein Ergebnis')}
              placeholder={say('Text or JSON', 'Text oder JSON')}
            />
          </>
        ) : (
          <Words
            at={[...place, roleOf(turn)]}
            required
            rows={1}
            label={say('What was said', 'Was gesagt wurde')}
          />
        )
      }
    </Items>
  );
}
