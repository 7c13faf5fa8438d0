import { distinct } from '../../../base/lists.ts';
import type { Block } from '../../../document/blocks.ts';
import { caveats } from '../../../document/build.ts';
import { ignoresSeed } from '../../../subjects/chat/generation.ts';
import { generationFor } from '../../chat/models.ts';
import { modelsWithIdleSeeds } from '../smoke/settings.ts';
import type { ModelDetails } from '../summarize/summary.ts';
import type { Column, View } from './view.ts';

/** Says where seeds did nothing, so that nobody takes the passes for independent or repeatable samples. */
export function seedCaveats({ columns, locale: { say, list } }: View): Block[] {
  const names = (find: (column: Column) => string[]): string => list(distinct(columns.flatMap(find)));
  const sampled = (isSame: boolean, shows: (details: ModelDetails) => boolean): string =>
    names(({ rig: { stimulus, roster }, summary }) =>
      roster
        .filter(
          (subject) =>
            (stimulus.seeds === 'same') === isSame &&
            !ignoresSeed(generationFor(stimulus.generation, subject)),
        )
        .map(({ name }) => name)
        .filter((name) =>
          summary.modelDetails.some((one) => one.name === name && one.repeated > 0 && shows(one)),
        ),
    );
  const idle = names(({ rig }) => modelsWithIdleSeeds(rig));
  const isOfAll = columns.every(({ rig }) => modelsWithIdleSeeds(rig).length === rig.roster.length);
  const unmoved = sampled(false, ({ copies, repeated }) => copies === repeated);
  const unheld = sampled(true, ({ copies, repeated }) => copies < repeated);
  return caveats(
    idle &&
      say(
        `The seeds${isOfAll ? '' : ` of ${idle}`} have no effect: without sampling, as at temperature 0, the passes are repeats and not independent samples.`,
        `Die Seeds${isOfAll ? '' : ` von ${idle}`} haben keine Wirkung: Ohne Zufallsauswahl, etwa bei Temperatur 0, sind die Durchgänge Wiederholungen und keine unabhängigen Stichproben.`,
      ),
    unmoved &&
      say(
        `The seeds had no effect on ${unmoved}: every pass gave the same replies. The server may ignore the seed or the temperature.`,
        `Die Seeds hatten keine Wirkung auf ${unmoved}: Jeder Durchgang ergab dieselben Antworten. Der Server ignoriert womöglich den Seed oder die Temperatur.`,
      ),
    unheld &&
      say(
        `The same seed gave different replies from ${unheld}. The server may ignore the seed, so a repeat can give other results.`,
        `Derselbe Seed ergab bei ${unheld} verschiedene Antworten. Der Server ignoriert womöglich den Seed; eine Wiederholung kann daher anders ausgehen.`,
      ),
  );
}
