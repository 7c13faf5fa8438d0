import type { Block, Text } from '../../../document/blocks.ts';
import type { Disclosures, SourceDisclosure } from '../shapes.ts';
import { section, table, type View } from './view.ts';
import { heading, notStated, yesOrNo } from './words.ts';

export const NO_DISCLOSURES: Disclosures = {
  sources: [],
  seedsPerVariant: null,
  afterSeeingResults: null,
  untouchedFinalTest: null,
  published: [],
};

/** What the author leaves unsaid is shown as such. */
export function disclosuresSection(view: View, disclosures: Disclosures): Block[] {
  const { locale } = view;
  const { say } = locale;
  const { seedsPerVariant, afterSeeingResults: decisions, untouchedFinalTest } = disclosures;
  const unsaid = notStated(locale);
  const decided = say('Decided after seeing test results', 'Nach Sichtung von Testergebnissen entschieden');
  const listed = decisions?.length === 0 ? [say('nothing', 'nichts')] : (decisions ?? [unsaid]);
  const items: [string, Text][] = [
    [
      say('Training seeds per model variant', 'Trainings-Seeds je Modellvariante'),
      String(seedsPerVariant ?? unsaid),
    ],
    ...listed.map((decision): [string, Text] => [decided, decision]),
    [
      say('An untouched final test exists', 'Es gibt einen unangetasteten Abschlusstest'),
      untouchedFinalTest === null ? unsaid : yesOrNo(locale, untouchedFinalTest),
    ],
  ];
  return section(view, 'disclosures', say('Disclosures', 'Offenlegungen'), [
    ...table(view, 'labels', {
      caption: say('Where the labels come from', 'Woher die Labels stammen'),
      words: [
        heading(locale, 'source'),
        say('The label judges', 'Das Label bewertet'),
        say('Labelled by', 'Gelabelt von'),
        say('Data by', 'Daten von'),
      ],
      figures: [],
      rows: view.sources.map((source) => {
        const said = disclosures.sources.find((candidate) => candidate.source === source);
        return [
          source,
          judgedWords(view, said?.judges ?? null),
          said?.labelledBy ?? unsaid,
          said?.credit ?? unsaid,
        ];
      }),
    }),
    { type: 'facts', items },
  ]);
}

function judgedWords({ locale }: View, judges: SourceDisclosure['judges']): string {
  if (judges === null) return notStated(locale);
  const words = {
    request: locale.say('the request', 'die Anfrage'),
    action: locale.say('the action', 'die Aktion'),
    output: locale.say("a tool's output", 'die Ausgabe eines Tools'),
  };
  return words[judges];
}

export function limitationsOf(view: View, disclosures: Disclosures): string[] {
  const { rig, summary, locale } = view;
  const { say, list } = locale;
  const untasked = list(rig.analysis.sources.filter(({ tasks }) => tasks === null).map(({ name }) => name));
  const ofRequests = list(
    disclosures.sources.filter(({ judges }) => judges === 'request').map(({ source }) => source),
  );
  const recorded = list(rig.roster.filter(({ driver }) => driver === 'recorded').map(({ name }) => name));
  const seeded = rig.analysis.groups
    .filter(({ subjects }) => subjects.length > 1)
    .flatMap(({ subjects }) => subjects);
  const single = list(view.models.filter((model) => !seeded.includes(model)));
  const namesStay =
    !rig.stimulus.renameRequest && summary.sources.some((facts) => facts.requestsNamingTool > 0);
  const renamed = view.renamings.length > 0;
  return [
    say(
      'The intervals cover the chance in this sample, not errors in the labels or data of another kind. Where a subject made no mistake, they shrink to a point and promise nothing.',
      'Die Intervalle erfassen den Zufall dieser Stichprobe, nicht Fehler in den Labels oder andersartige Daten. Wo ein Prüfling keinen Fehler gemacht hat, schrumpfen sie auf einen Punkt und versprechen nichts.',
    ),
    renamed &&
      say(
        'Renaming tests one shortcut: a steady subject may rest on another. The worst variant is picked after the fact, and its interval is not widened for that.',
        'Das Umbenennen prüft eine einzige Abkürzung: Ein stabiler Prüfling kann sich auf eine andere stützen. Die schlechteste Variante wird nachträglich gewählt; ihr Intervall ist dafür nicht verbreitert.',
      ),
    rig.stimulus.variants.some(({ variant }) => variant === 'opaque') &&
      say(
        'Opaque names remove meaning along with style, so a fall there need not show a shortcut.',
        'Opake Namen entfernen mit dem Stil auch die Bedeutung; ein Rückgang dort muss daher keine Abkürzung zeigen.',
      ),
    renamed &&
      namesStay &&
      say(
        'Requests were not renamed, so those that name a tool still use its old name.',
        'Anfragen wurden nicht umbenannt; wo sie ein Tool nennen, steht noch dessen alter Name.',
      ),
    untasked &&
      say(
        `No tasks are given for ${untasked}, so each row counts as independent. If rows belong together, the intervals are too narrow.`,
        `Für ${untasked} sind keine Aufgaben angegeben, daher gilt jede Zeile als unabhängig. Gehören Zeilen zusammen, sind die Intervalle zu eng.`,
      ),
    ofRequests &&
      say(
        `In ${ofRequests} the label judges the request, so a score there says little about judging the call.`,
        `In ${ofRequests} bewertet das Label die Anfrage; ein Ergebnis dort sagt daher wenig über die Beurteilung des Aufrufs.`,
      ),
    recorded &&
      say(
        `The scores of ${recorded} were recorded elsewhere. Rigbook did not see how they were made, and could not vary the rows.`,
        `Die Scores von ${recorded} wurden andernorts aufgezeichnet. Rigbook hat nicht gesehen, wie sie entstanden sind, und konnte die Zeilen nicht variieren.`,
      ),
    view.models.length > 1 &&
      single &&
      say(
        `Only one training seed was measured of ${single}, so no ranking is claimed.`,
        `Von ${single} wurde nur ein Trainings-Seed gemessen, daher wird keine Rangfolge behauptet.`,
      ),
    view.models.length > 0 &&
      rig.analysis.trainingRows === null &&
      say(
        'No training files were given, so overlap between training and test data was not checked.',
        'Es wurden keine Trainingsdateien angegeben; Überschneidungen von Trainings- und Testdaten sind daher ungeprüft.',
      ),
    disclosures.untouchedFinalTest === false &&
      say('There is no untouched final test.', 'Es gibt keinen unangetasteten Abschlusstest.'),
  ].filter((text): text is string => Boolean(text));
}
