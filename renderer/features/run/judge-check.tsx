import { type ReactNode, useState } from 'react';
import { useAction, useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Excerpt } from '../../ui/excerpt.tsx';
import { ErrorNotice, Notice } from '../../ui/notice.tsx';

/** Lets the author grade a sample of what a judge graded, without its verdicts. */
export function JudgeCheck({ run }: { run: string }): ReactNode {
  const { say } = useLocale();
  const task = useApi('ratingTask', { run }).data;
  const rate = useAction('rate');
  const [isOpen, setOpen] = useState(false);
  const shown = rate.data && rate.data.rated > (task?.rated ?? 0) ? rate.data : task;
  if (!shown?.next) return null;
  const { rated, of, next } = shown;
  const title = say('Check the judge', 'Richtermodell prüfen');
  const verdict = (passes: boolean): void => rate.mutate({ run, place: next.place, passes });
  return (
    <>
      <Notice action={<Button onClick={() => setOpen(true)}>{title}</Button>}>
        {say(
          `A model judged these answers. Grade a sample yourself, and the report says how far you agree (${rated} of ${of} done).`,
          `Ein Modell hat diese Antworten beurteilt. Bewerten Sie selbst eine Stichprobe; der Bericht nennt dann die Übereinstimmung (${rated} von ${of} erledigt).`,
        )}
      </Notice>
      {isOpen && (
        <Dialog title={title} wide onClose={() => setOpen(false)}>
          <div className="stack dialog-body">
            <h2>{say(`Answer ${rated + 1} of ${of}`, `Antwort ${rated + 1} von ${of}`)}</h2>
            <Excerpt
              label={say('What the judge was asked', 'Was das Richtermodell gefragt wurde')}
              text={next.prompt}
            />
            <p className="muted small">
              {say(
                'You do not see its verdict, and yours is final.',
                'Sein Urteil sehen Sie nicht, und Ihres ist endgültig.',
              )}
            </p>
            <ErrorNotice error={rate.error} />
            <div className="row dialog-actions">
              <Button variant="quiet" onClick={() => setOpen(false)}>
                {say('Later', 'Später')}
              </Button>
              <Button
                onClick={() => rate.isPending || verdict(false)}
              >{`${say('Fails', 'Nicht bestanden')}: ${next.words[1]}`}</Button>
              <Button
                onClick={() => rate.isPending || verdict(true)}
              >{`${say('Passes', 'Bestanden')}: ${next.words[0]}`}</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
