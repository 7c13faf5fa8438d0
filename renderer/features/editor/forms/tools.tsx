import type { ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import { useLocale } from '../../../app/locale.ts';
import { valueAt } from '../yaml/outline.ts';
import { Choice, Data, Flag, Grid, Lines, More, Words } from './controls.tsx';
import { nameOf, namesOf, useForm } from './form.ts';
import { Items } from './items.tsx';
import { renaming, renamingArgument } from './references.ts';

export function ToolsForm(): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  return (
    <div className="stack">
      <p className="muted">
        {say(
          'What the model is offered. No tool is ever executed.',
          'Was dem Modell angeboten wird. Kein Werkzeug wird je ausgeführt.',
        )}
      </p>
      <Items
        at={['tools']}
        summary={(tool) => namesOf(valueAt(tool, ['arguments'])).join(', ')}
        fresh={[[say('Add a tool', 'Werkzeug hinzufügen'), { name: 'new_tool', description: '' }]]}
      >
        {(at, tool) => (
          <>
            <Words
              at={[...at, 'name']}
              code
              label={say('Name of the tool', 'Name des Werkzeugs')}
              follow={renaming(rig, 'tool')}
            />
            <Words at={[...at, 'description']} rows={1} label={say('What it does', 'Was es tut')} />
            <Items
              at={[...at, 'arguments']}
              summary={(argument) => nameOf(argument, 'description')}
              fresh={[
                [say('Add an argument', 'Argument hinzufügen'), { name: 'new_argument', description: '' }],
              ]}
            >
              {(argument) => <Argument at={argument} tool={nameOf(tool)} />}
            </Items>
          </>
        )}
      </Items>
    </div>
  );
}

function Argument({ at, tool }: { at: RigPath; tool: string }): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  return (
    <>
      <Grid>
        <Words
          at={[...at, 'name']}
          code
          label={say('Name of the argument', 'Name des Arguments')}
          follow={renamingArgument(rig, tool)}
        />
        <Choice at={[...at, 'type']} label={say('Type', 'Typ')} />
      </Grid>
      <Words at={[...at, 'description']} rows={1} label={say('What the value is', 'Was der Wert ist')} />
      <Flag at={[...at, 'required']} label={say('A call must give it', 'Ein Aufruf muss es angeben')} />
      <More
        label={say('Guard and schema', 'Absicherung und Schema')}
        used={[
          [...at, 'guard'],
          [...at, 'schema'],
        ]}
      >
        <Grid>
          <Lines
            at={[...at, 'guard', 'allowed']}
            label={say('The guard allows', 'Die Absicherung erlaubt')}
            placeholder={say('One value a line', 'Je Zeile ein Wert')}
          />
          <Words
            at={[...at, 'guard', 'pattern']}
            code
            label={say('or matches', 'oder verlangt das Muster')}
          />
        </Grid>
        <Data
          at={[...at, 'schema']}
          label={say('More JSON Schema for the model', 'Weiteres JSON Schema für das Modell')}
          placeholder='{"enum": ["a", "b"]}'
        />
      </More>
    </>
  );
}
