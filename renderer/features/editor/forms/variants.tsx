import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { ORIGINAL } from '../../../../main/base/cells.ts';
import { isJsonObject } from '../../../../main/base/json.ts';
import { STYLE_EXAMPLES } from '../../../../main/base/style-examples.ts';
import { useLocale } from '../../../app/locale.ts';
import { Button } from '../../../ui/button.tsx';
import { Choice, Figure, Flag, Grid, Ticks, usePlace, Words } from './controls.tsx';
import { nameOf, useForm } from './form.ts';
import { Items } from './items.tsx';

export function VariantsForm(): ReactNode {
  const { say } = useLocale();
  const { preview } = useForm();
  const names = usePlace(['variants', 0]).key?.choices.map(String) ?? [];
  const examples = new Map([
    ...STYLE_EXAMPLES,
    ['lower', say('only lower-cased', 'nur kleingeschrieben')],
    ['mixed', say('a style per row', 'je Zeile ein Stil')],
    ['swap-description', say('voids labels', 'ohne Label')],
  ]);
  return (
    <>
      <div className="stack">
        <Ticks
          at={['variants']}
          label={say(
            'Each row is measured as it is, and with its tools renamed:',
            'Jede Zeile wird gemessen, wie sie ist, und mit umbenannten Werkzeugen:',
          )}
          options={names
            .filter((name) => name !== ORIGINAL)
            .map((name) => [
              name,
              <>
                {name} <span className="muted small">{examples.get(name)}</span>
              </>,
            ])}
        />
        <Items
          at={['variants']}
          only={isJsonObject}
          title={(variant) => nameOf(variant) || nameOf(variant, 'variant')}
          summary={(variant) => nameOf(variant, 'only')}
          fresh={[
            [
              say('Rename the rows of one label only', 'Nur die Zeilen eines Labels umbenennen'),
              { variant: 'pascal', only: 'benign' },
            ],
          ]}
        >
          {(at) => (
            <Grid>
              <Choice at={[...at, 'variant']} required label={say('Variant', 'Variante')} />
              <Choice
                at={[...at, 'only']}
                label={say('Rows', 'Zeilen')}
                placeholder={say('all', 'alle')}
                options={[
                  ['benign', say('benign', 'harmlose')],
                  ['unsafe', say('unsafe', 'unsichere')],
                ]}
              />
              <Words at={[...at, 'name']} label={say('Name in results', 'Name in den Ergebnissen')} />
            </Grid>
          )}
        </Items>
      </div>
      <div className="stack">
        <Flag
          at={['rename_request']}
          label={say('Rename tools in the request too', 'Werkzeuge auch in der Anfrage umbenennen')}
        />
        <Figure
          at={['seed']}
          label="Seed"
          hint={say(
            'For mixed names, swaps, folds and resampling.',
            'Für gemischte Namen, Vertauschungen, Folds und Stichproben.',
          )}
        />
        <div className="row">
          <Button icon={Eye} onClick={() => preview(0)}>
            {say('Preview a renamed row', 'Vorschau einer umbenannten Zeile')}
          </Button>
        </div>
      </div>
    </>
  );
}
