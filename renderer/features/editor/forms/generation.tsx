import type { ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import { useLocale } from '../../../app/locale.ts';
import { keyPath, keysBelow } from '../yaml/outline.ts';
import { Choice, Data, Figure, Grid, More } from './controls.tsx';
import { useForm } from './form.ts';

/** The settings of a language model. The rarer ones go by Ollama's names, straight from the schema. */
export function Generation({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const keys = keysBelow(useForm().keys, keyPath(at));
  const common = new Map([
    ['temperature', say('Temperature', 'Temperatur')],
    ['seed', 'Seed'],
    ['num_ctx', say('Context in tokens', 'Kontext in Token')],
    ['num_predict', say('Most reply tokens', 'Max. Antwort-Token')],
    ['think', say('Reasoning', 'Denktext')],
  ]);
  const field = ({ name, choices }: (typeof keys)[number]): ReactNode => {
    const Control = choices.length > 0 ? Choice : name === 'stop' ? Data : Figure;
    const placeholder = name === 'stop' ? '["…"]' : say('default', 'Vorgabe');
    return (
      <Control key={name} at={[...at, name]} label={common.get(name) ?? name} placeholder={placeholder} />
    );
  };
  const rare = keys.filter(({ name }) => !common.has(name));
  return (
    <>
      <Grid>{[...common.keys()].flatMap((name) => keys.filter((key) => key.name === name)).map(field)}</Grid>
      <More
        label={say('More settings', 'Weitere Einstellungen')}
        used={rare.map(({ name }) => [...at, name])}
      >
        <Grid>{rare.map(field)}</Grid>
      </More>
    </>
  );
}
