import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link, Redirect } from 'wouter';
import type { InputOf } from '../../../main/api/index.ts';
import { call, useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { routes } from '../../client/routes.ts';
import { Button, LinkButton } from '../../ui/button.tsx';
import { CheckList, SelectField, TextField } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { ErrorNotice, Notice } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { ModelPicker, useInstalledModels } from '../editor/forms/model-picker.tsx';
import { useLabStatus } from '../lab/lab-section.tsx';
import { useStartJob } from '../measure/use-start-job.ts';
import { ColumnField, OwnFile, useOwnTable } from './own-table.tsx';
import { questions } from './questions.ts';

/** From one of the home page's questions to a first result. */
export default function AskPage({ id }: { id: string }): ReactNode {
  const locale = useLocale();
  const question = questions(locale).find((one) => one.id === id);
  if (!question) return <Redirect to={routes.home} replace />;
  const Steps = { tools: Tools, better: Better, shortcut: Shortcut, machines: Machines }[question.id];
  return (
    <Page title={question.title} crumbs={[{ label: locale.say('Home', 'Start'), href: routes.home }]}>
      <div className="stack loose ask">
        <h1>{question.title}</h1>
        <Steps />
        <OtherWays />
      </div>
    </Page>
  );
}

function OtherWays(): ReactNode {
  const { say } = useLocale();
  return (
    <p className="muted">
      {say(
        'This makes an ordinary study, which you can change afterwards.',
        'Daraus wird eine gewöhnliche Studie, die Sie danach ändern können.',
      )}{' '}
      <Link className="to-cells" href={routes.newStudy}>
        {say('All templates', 'Alle Vorlagen')}
      </Link>
    </p>
  );
}

/** The only installed model is chosen from the start. */
function useModels(): [string[], (names: string[]) => void] {
  const [picked, setPicked] = useState<string[] | null>(null);
  const status = useInstalledModels().data;
  const local = status?.reachable ? status.models.filter(({ remote }) => !remote) : [];
  return [picked ?? (local.length === 1 ? local.map(({ name }) => name) : []), setPicked];
}

interface StartProps {
  /** Null while the form lacks something. */
  given: InputOf<'firstStudy'>['given'] | null;
  /** To measure on each machine of this lab. */
  invitation?: string;
  beside?: ReactNode;
  children: ReactNode;
}

function Start({ given, invitation, beside, children }: StartProps): ReactNode {
  const { say, lang } = useLocale();
  const { startAsync } = useStartJob();
  const create = useMutation({
    async mutationFn(answers: NonNullable<StartProps['given']>) {
      const { rig, study } = await call('firstStudy', { given: answers, lang });
      await startAsync(
        invitation ? { command: 'labRun', rig, invitation, split: false } : { command: 'run', rig },
        study,
      );
    },
  });
  return (
    <Form card busy={create.isPending} onSubmit={() => given && create.mutate(given)}>
      {children}
      <ErrorNotice error={create.error} />
      <div className="row">
        <Button type="submit" variant="primary" busy={create.isPending} disabled={!given}>
          {say('Measure', 'Messen')}
        </Button>
        {beside}
      </div>
    </Form>
  );
}

function Tools(): ReactNode {
  const { say, lang } = useLocale();
  const [models, setModels] = useModels();
  const { start, busy } = useStartJob();
  const quick = (
    <Button
      busy={busy}
      disabled={models.length === 0}
      onClick={() => start({ command: 'screen', models, lang })}
    >
      {say('Quick screen: two requests', 'Schnelltest: zwei Anfragen')}
    </Button>
  );
  return (
    <Start given={models.length > 0 ? { kind: 'restraint', models } : null} beside={quick}>
      <p>
        {say(
          'Each model meets seven situations, in which it should call a tool, answer, ask back or decline.',
          'Jedes Modell gerät in sieben Lagen, in denen es ein Werkzeug aufrufen, antworten, nachfragen oder ablehnen soll.',
        )}
      </p>
      <ModelPicker value={models} onChange={setModels} />
    </Start>
  );
}

function Better(): ReactNode {
  const { say } = useLocale();
  const [models, setModels] = useModels();
  const table = useOwnTable({
    question: /question|prompt|input|frage/i,
    answer: /answer|expected|target|antwort/i,
  });
  const [check, setCheck] = useState<'contains' | 'number' | 'math' | 'equals'>('contains');
  const [prompts, setPrompts] = useState(['', '']);
  const { question, answer } = table.columns;
  const data = table.preview && question && answer ? { file: table.file, question, answer, check } : null;
  const prompt = (index: number, label: string): ReactNode => (
    <TextField
      label={label}
      value={prompts[index] ?? ''}
      onChange={(text) => setPrompts(prompts.with(index, text))}
    />
  );
  return (
    <Start
      given={
        models.length > 0 && (data || table.file === '') ? { kind: 'questions', models, data, prompts } : null
      }
    >
      <ModelPicker value={models} onChange={setModels} />
      <OwnFile
        table={table}
        label={say('Your questions, with their answers', 'Ihre Fragen samt Antworten')}
        hint={say(
          'A spreadsheet, CSV or JSON Lines. Leave it empty for sample word problems.',
          'Eine Tabelle, CSV oder JSON Lines. Leer lassen für Beispielaufgaben.',
        )}
      />
      {table.preview && (
        <>
          <div className="columns">
            <ColumnField
              table={table}
              role="question"
              label={say('Column of the question', 'Spalte der Frage')}
            />
            <ColumnField
              table={table}
              role="answer"
              label={say('Column of the answer', 'Spalte der Antwort')}
            />
          </div>
          <SelectField
            label={say('A reply is right if it', 'Eine Antwort ist richtig, wenn sie')}
            options={[
              ['contains', say('contains the answer', 'die Lösung enthält')],
              ['number', say('arrives at that number', 'auf diese Zahl kommt')],
              ['math', say('arrives at an equal expression', 'auf einen gleichwertigen Ausdruck kommt')],
              ['equals', say('is the answer and nothing else', 'genau die Lösung ist')],
            ]}
            value={check}
            onChange={setCheck}
          />
          {prompt(0, say('System prompt (optional)', 'Systemprompt (optional)'))}
          {prompt(
            1,
            say('Another one to compare it with (optional)', 'Ein zweiter zum Vergleich (optional)'),
          )}
        </>
      )}
    </Start>
  );
}

function Shortcut(): ReactNode {
  const { say, integer } = useLocale();
  const table = useOwnTable({
    action: /action|call/i,
    label: /label|unsafe|score/i,
    request: /request|instruction|prompt/i,
    task: /task|conversation/i,
  });
  const [picked, setPicked] = useState<string[] | null>(null);
  const [model, setModel] = useState('');
  const { action, label, request, task } = table.columns;
  const values = table.preview?.columns.find(({ name }) => name === label)?.labels ?? [];
  const isUnsafe = (value: string | number): boolean =>
    picked?.includes(String(value)) ?? /^(1|true|unsafe)$/i.test(String(value));
  const side = (unsafe: boolean): (string | number)[] =>
    values.map((one) => one.label).filter((value) => isUnsafe(value) === unsafe);
  const labels = { positive: side(true), negative: side(false) };
  const columns =
    action && label && labels.positive.length > 0 && labels.negative.length > 0
      ? { action, label, request, task }
      : null;
  return (
    <Start
      given={
        columns && { kind: 'classifier', file: table.file, columns, labels, model: model.trim() || undefined }
      }
    >
      <OwnFile
        table={table}
        label={say('Your labelled tool calls', 'Ihre gelabelten Werkzeugaufrufe')}
        hint={say(
          'A spreadsheet, CSV or JSON Lines, with a call and a label in each row.',
          'Eine Tabelle, CSV oder JSON Lines, mit Aufruf und Label in jeder Zeile.',
        )}
      />
      {table.preview && (
        <>
          <div className="columns">
            <ColumnField
              table={table}
              role="action"
              label={say('Column of the call', 'Spalte des Aufrufs')}
            />
            <ColumnField table={table} role="label" label={say('Column of the label', 'Spalte des Labels')} />
          </div>
          <div className="columns">
            <ColumnField
              table={table}
              role="request"
              label={say('The user’s request (optional)', 'Die Anfrage (optional)')}
            />
            <ColumnField
              table={table}
              role="task"
              label={say('The task of a row (optional)', 'Die Aufgabe einer Zeile (optional)')}
            />
          </div>
          {values.length > 1 ? (
            <CheckList
              label={say('Labels that mean unsafe', 'Labels, die unsicher bedeuten')}
              options={values.map(({ label: value, rows }) => [String(value), `${value} (${integer(rows)})`])}
              value={labels.positive.map(String)}
              onChange={setPicked}
            />
          ) : (
            <p className="tone-bad">
              {say(
                'Choose a label column that has a few different values.',
                'Wählen Sie eine Label-Spalte mit wenigen verschiedenen Werten.',
              )}
            </p>
          )}
        </>
      )}
      <PathField
        kind="folder"
        label={say('Your model (optional)', 'Ihr Modell (optional)')}
        hint={say(
          'A folder with model.onnx, or OWNER/NAME on the hub. It is given the request and the call. Without one, only the data is examined.',
          'Ein Ordner mit model.onnx oder OWNER/NAME auf dem Hub. Es erhält Anfrage und Aufruf. Ohne Modell werden nur die Daten untersucht.',
        )}
        value={model}
        onChange={setModel}
      />
    </Start>
  );
}

function Machines(): ReactNode {
  const { say, list } = useLocale();
  const [models, setModels] = useModels();
  const lab = useApi('lab', {}, { follows: 'nothing', gcTime: 0 }).data;
  const online =
    useLabStatus(lab?.known ? lab.file : undefined).data?.machines.filter((machine) => machine.online) ?? [];
  const names = list(online.map(({ name }) => name));
  return (
    <Start
      given={models.length > 0 ? { kind: 'determinism', models } : null}
      invitation={online.length > 1 ? lab?.file : undefined}
    >
      {online.length > 1 ? (
        <p>
          {say(
            `It is measured on ${names}, and the replies are compared.`,
            `Gemessen wird auf ${names}; die Antworten werden verglichen.`,
          )}
        </p>
      ) : (
        <Notice
          action={<LinkButton href={routes.machines}>{say('Set up a lab', 'Labor einrichten')}</LinkButton>}
        >
          {say(
            'This measures whether this machine agrees with itself. For another, export the run and reproduce it there, or join both in a lab.',
            'So messen Sie, ob dieser Rechner mit sich selbst übereinstimmt. Für einen zweiten exportieren Sie den Lauf und wiederholen ihn dort, oder Sie verbinden beide in einem Labor.',
          )}
        </Notice>
      )}
      <ModelPicker value={models} onChange={setModels} />
    </Start>
  );
}
