import { useState, type ComponentType, type ReactNode } from 'react';
import type { Locale } from '../../../../main/document/locale.ts';
import { useLocale } from '../../../app/locale.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Tabs } from '../../../ui/tabs.tsx';
import { AnalysisForm } from './analysis.tsx';
import { DataForm } from './data.tsx';
import { PromptsForm, RepeatsForm } from './determinism.tsx';
import { textOf, useForm } from './form.ts';
import { GateForm } from './gate.tsx';
import { Mark } from './items.tsx';
import { ModelsForm } from './models.tsx';
import { PromptForm } from './prompt.tsx';
import { SituationsForm } from './situations.tsx';
import { StudyForm } from './study.tsx';
import { SubjectsForm } from './subjects.tsx';
import { ToolsForm } from './tools.tsx';
import { VariantsForm } from './variants.tsx';

/** A tab, with the top-level keys that its form holds. */
type Section = [label: string, keys: string[], Form: ComponentType];

function sectionsOf(kind: string, { say }: Locale): [Section, ...Section[]] {
  const study: Section = [
    say('Study', 'Studie'),
    ['study', 'title', 'question', 'authors', 'prose', 'limitations'],
    StudyForm,
  ];
  const models: Section = [say('Models', 'Modelle'), ['models', 'generation'], ModelsForm];
  switch (kind) {
    case 'restraint':
      return [
        study,
        models,
        ['Prompt', ['system', 'interface', 'reply', 'result_message', 'passes', 'seeds'], PromptForm],
        [say('Tools', 'Werkzeuge'), ['tools'], ToolsForm],
        [say('Situations', 'Lagen'), ['situations', 'suites'], SituationsForm],
        [say('Gate', 'Schwelle'), ['gate', 'selftest'], GateForm],
      ];
    case 'classifier':
      return [
        study,
        [say('Data', 'Daten'), ['data', 'labels'], DataForm],
        [say('Subjects', 'Prüflinge'), ['subjects'], SubjectsForm],
        [say('Variants', 'Varianten'), ['variants', 'rename_request', 'seed'], VariantsForm],
        [
          say('Analysis', 'Auswertung'),
          ['threshold', 'false_alarm_rate', 'resamples', 'pools', 'training', 'disclosures', 'published'],
          AnalysisForm,
        ],
      ];
    case 'determinism':
      return [
        study,
        models,
        ['Prompts', ['system', 'prompts'], PromptsForm],
        [say('Repeats', 'Wiederholungen'), ['passes', 'settings', 'starts', 'seeds'], RepeatsForm],
      ];
    default:
      return [study];
  }
}

/** `sound` is false while the YAML does not parse. */
export function Forms({ sound }: { sound: boolean }): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  const { rig, sought, reveal } = useForm();
  const sections = sectionsOf(textOf(rig.kind), locale);
  const [chosen, setChosen] = useState({ sought, key: sought[0] });
  if (chosen.sought !== sought) setChosen({ sought, key: sought[0] ?? chosen.key });
  const [, [first = ''], Form] =
    sections.find(([, keys]) => keys.includes(String(chosen.key))) ?? sections[0];
  return (
    <div className="editor-forms">
      <div className="row editor-tabs">
        <Tabs
          label={say('Parts of the rig', 'Teile des Prüfstands')}
          options={sections.map(([label, keys]) => [
            keys[0] ?? '',
            <>
              {label}
              <Mark within={keys.map((key) => [key])} />
            </>,
          ])}
          value={first}
          onChange={(key) => {
            setChosen({ sought, key });
            reveal([key]);
          }}
        />
      </div>
      <div key={first} className="stack editor-scroll" tabIndex={sound ? undefined : 0}>
        {!sound && (
          <Notice tone="warning">
            {say(
              'The forms wait until the YAML can be read.',
              'Die Formulare warten, bis sich das YAML lesen lässt.',
            )}
          </Notice>
        )}
        <fieldset className="stack loose" disabled={!sound}>
          <Form />
        </fieldset>
      </div>
    </div>
  );
}
