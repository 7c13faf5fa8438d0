import { type ReactNode, useState } from 'react';
import { useLocale } from '../../../client/locale.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Tabs } from '../../../ui/tabs.tsx';
import { drawnKeys, Fields } from './fields.tsx';
import { useForm } from './form.ts';
import { Mark } from './items.tsx';

/** `sound` is false while the YAML does not parse. */
export function Forms({ sound }: { sound: boolean }): ReactNode {
  const { say } = useLocale();
  const { keys, sought, reveal } = useForm();
  const tabs: { label: string; keys: string[] }[] = [];
  for (const { schema, form } of drawnKeys(keys, [])) {
    if (form.tab || tabs.length === 0) tabs.push({ label: say(...(form.tab ?? form.label)), keys: [] });
    tabs.at(-1)?.keys.push(schema.path);
  }
  const [chosen, setChosen] = useState({ sought, key: sought[0] });
  if (chosen.sought !== sought) setChosen({ sought, key: sought[0] ?? chosen.key });
  const shown = (tabs.find((tab) => tab.keys.includes(String(chosen.key))) ?? tabs[0])?.keys ?? [];
  return (
    <div className="editor-forms">
      <div className="row editor-tabs">
        <Tabs
          label={say('Parts of the rig', 'Teile des Prüfstands')}
          options={tabs.map((tab) => [
            tab.keys[0] ?? '',
            <>
              {tab.label}
              <Mark within={tab.keys.map((key) => [key])} />
            </>,
          ])}
          value={shown[0] ?? ''}
          onChange={(key) => {
            setChosen({ sought, key });
            reveal([key]);
          }}
        />
      </div>
      <div key={shown[0]} className="stack editor-scroll" tabIndex={sound ? undefined : 0}>
        {!sound && (
          <Notice tone="warning">
            {say(
              'The forms wait until the YAML can be read.',
              'Die Formulare warten, bis sich das YAML lesen lässt.',
            )}
          </Notice>
        )}
        <fieldset className="stack" disabled={!sound}>
          <Fields at={[]} only={shown} />
        </fieldset>
      </div>
    </div>
  );
}
