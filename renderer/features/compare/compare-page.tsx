import { GitCompareArrows, Import, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunListing } from '../../../main/api/handlers/runs.ts';
import { useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { useParameters } from '../../client/parameters.ts';
import { routes } from '../../client/routes.ts';
import { runChoice } from '../../ui/words.ts';
import { Blocks } from '../../blocks/blocks.tsx';
import { TextView } from '../../blocks/text.tsx';
import { Button, IconButton, LinkButton } from '../../ui/button.tsx';
import { Checkbox, Select } from '../../ui/fields.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { keepPreviousData } from '@tanstack/react-query';

export function ComparePage(): ReactNode {
  const { say } = useLocale();
  const runs = useApi('runs', {});
  const importLink = (
    <LinkButton icon={Import} href={routes.importBundle()}>
      {say('Import a bundle', 'Bündel importieren')}
    </LinkButton>
  );
  return (
    <Page title={say('Compare', 'Vergleichen')} actions={importLink}>
      <h1>{say('Compare runs', 'Läufe vergleichen')}</h1>
      <Loaded query={runs}>
        {(all) =>
          all.length >= 2 ? (
            <Chooser all={all} />
          ) : (
            <Empty
              icon={GitCompareArrows}
              title={say('A comparison needs two runs', 'Ein Vergleich braucht zwei Läufe')}
            >
              {say(
                'Measure a rig again, or import a bundle from another machine.',
                'Messen Sie einen Prüfstand noch einmal, oder importieren Sie ein Bündel von einem anderen Rechner.',
              )}
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

/** The likeliest further run: one of the same rig, else of the same study, else of the same kind. */
function partnerOf(all: RunListing[], chosen: RunListing[]): RunListing | undefined {
  const others = all.filter((run) => !chosen.includes(run));
  const like = (field: 'rigHash' | 'study' | 'kind'): RunListing | undefined =>
    others.find((run) => run[field] === chosen[0]?.[field]);
  return like('rigHash') ?? like('study') ?? like('kind') ?? others[0];
}

function Chooser({ all }: { all: RunListing[] }): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  const [parameters, setParameters] = useParameters();
  const [pair, setPair] = useState<string[] | null>(null);
  const chosen = (parameters.get('runs')?.split(',') ?? []).flatMap(
    (id) => all.find(({ run }) => run === id) ?? [],
  );
  if (chosen.length === 0)
    chosen.push(...all.filter((run) => partnerOf(all, [run])?.study === run.study).slice(0, 1));
  for (let next; chosen.length < 2 && (next = partnerOf(all, chosen));) chosen.push(next);
  const ids = chosen.map(({ run }) => run);
  const choose = (runs: string[]): void => {
    setPair(null);
    setParameters({ runs: runs.join(',') });
  };
  const further = partnerOf(all, chosen);
  return (
    <>
      <div className="stack tight">
        {chosen.map(({ run, subjects }, index) => (
          <div key={index} className="row">
            <Select
              aria-label={`${say('Run', 'Lauf')} ${index + 1}`}
              options={all.map((one) => [one.run, runChoice(locale, one)])}
              value={run}
              onChange={(id) => choose(ids.with(index, id))}
            />
            {pair && (
              <Select
                aria-label={`${say('Subject', 'Prüfling')} ${index + 1}`}
                options={subjects.map((name) => [name, name])}
                value={pair[index] ?? ''}
                onChange={(name) => setPair(pair.with(index, name))}
              />
            )}
            {ids.length > 2 && (
              <IconButton
                label={say('Remove', 'Entfernen')}
                icon={X}
                onClick={() => choose(ids.toSpliced(index, 1))}
              />
            )}
          </div>
        ))}
        <div className="row">
          <Checkbox
            value={pair !== null}
            onChange={(on) => setPair(on ? chosen.map(({ subjects }) => subjects[0] ?? '') : null)}
          >
            {say('Pair subjects of different names', 'Prüflinge mit verschiedenen Namen paaren')}
          </Checkbox>
          {further && (
            <Button variant="quiet" icon={Plus} onClick={() => choose([...ids, further.run])}>
              {say('Add a run', 'Lauf hinzufügen')}
            </Button>
          )}
        </div>
      </div>
      <Comparison key={[ids, pair].join()} runs={ids} pairs={pair ? [pair] : []} />
    </>
  );
}

function Comparison({ runs, pairs }: { runs: string[]; pairs: string[][] }): ReactNode {
  const { say, integer, lang } = useLocale();
  const [most, setMost] = useState(200);
  const comparison = useApi(
    'comparison',
    { runs, pairs, lang, most },
    { placeholderData: most > 200 ? keepPreviousData : undefined },
  );
  return (
    <Loaded query={comparison}>
      {({ headline, blocks, unlisted }) => (
        <div className="stack">
          <p className="lead">
            <TextView text={headline} />
          </p>
          {unlisted > 0 && (
            <div>
              <Button busy={comparison.isFetching} onClick={() => setMost(5 * most)}>
                {say(
                  `List more differences (${integer(unlisted)} left)`,
                  `Weitere Unterschiede auflisten (noch ${integer(unlisted)})`,
                )}
              </Button>
            </div>
          )}
          <Blocks blocks={blocks} level={2} />
        </div>
      )}
    </Loaded>
  );
}
