import { useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { InputOf } from '../../../main/api/index.ts';
import { download, prepareFile } from '../../client/files.ts';
import { useLocale } from '../../client/locale.ts';
import { Button } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import { ErrorNotice } from '../../ui/notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useToast } from '../../ui/toasts.tsx';
import { TaskProgress } from '../measure/task-progress.tsx';
import './report.css';

type Format = NonNullable<InputOf<'report'>['format']>;

/** CSV has no ending, as it is a folder of tables. */
const FORMATS: Readonly<Record<Format, { label: string; ending: string }>> = {
  html: { label: 'HTML', ending: '.html' },
  pdf: { label: 'PDF', ending: '.pdf' },
  md: { label: 'Markdown', ending: '.md' },
  latex: { label: 'LaTeX', ending: '.tex' },
  csv: { label: 'CSV', ending: '-tables' },
};

interface PreviewProps {
  handler: 'report' | 'method';
  input: Partial<Pick<InputOf<'report'>, 'runs' | 'withhold'>>;
  /** Of the exported file, without its ending. */
  name: string;
  /** Further options. */
  children?: ReactNode;
}

/** The very HTML file that an export writes, and the export in every format. */
export function Preview({ handler, input, name, children }: PreviewProps): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  const [lang, setLang] = useState(locale.lang);
  const [format, setFormat] = useState<Format>('html');
  const preview = useQuery({
    queryKey: ['preview', handler, input, lang],
    queryFn: ({ signal }) => prepareFile(handler, { ...input, lang, format: 'html' }, 'preview.html', signal),
    meta: { follows: 'history' },
    staleTime: Infinity,
    gcTime: 0,
  });
  const toast = useToast();
  const save = useMutation({
    mutationFn: () => download(handler, { ...input, lang, format }, name + FORMATS[format].ending),
    onSuccess: ({ output }) => output.warnings.forEach((text) => toast({ text })),
  });
  return (
    <>
      <div className="row wrap report-bar">
        <Select
          aria-label={say('Language of the report', 'Sprache des Berichts')}
          options={[
            ['en', 'English'],
            ['de', 'Deutsch'],
          ]}
          value={lang}
          onChange={setLang}
        />
        {children}
        <div className="grow" />
        <Select
          aria-label="Format"
          options={Object.entries(FORMATS).map(([value, { label }]) => [value as Format, label])}
          value={format}
          onChange={setFormat}
        />
        <Button variant="primary" icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
          {say('Export', 'Exportieren')}
        </Button>
      </div>
      {(preview.isPending || save.isPending) && <TaskProgress of={[handler]} />}
      <ErrorNotice error={save.error} />
      <Loaded query={preview}>
        {({ url }) => (
          <iframe
            key={url}
            className="report-frame"
            title={say('Preview of the report', 'Vorschau des Berichts')}
            src={`${url}?preview`}
          />
        )}
      </Loaded>
    </>
  );
}
