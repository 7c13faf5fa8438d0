import { compact, distinct, sum } from '../../../base/lists.ts';
import type { Text } from '../../../document/blocks.ts';
import { generationFor } from '../../chat/models.ts';
import { expectationOf } from '../shapes.ts';
import { type View, wantsNoCall } from './view.ts';

export function limitations(view: View): Text[] {
  const ofRigs = view.columns.flatMap(({ rig }) => ofDesign({ ...view, rig }));
  return compact([...distinct(ofRigs), copies(view), reasoning(view)]);
}

function ofDesign({ rig, locale }: View): (string | false)[] {
  const { say } = locale;
  const { situations } = rig.stimulus;
  const size = locale.integer(situations.length);
  const byKeyword = situations.some(
    ({ id, judge }) => judge === undefined && ['ask', 'answer'].includes(expectationOf(rig, id).kind),
  );
  return [
    situations.some(({ messages }) => messages.length > 1)
      ? say(
          'Earlier turns and tool results are scripted, and one reply is graded. The model never meets the consequences of its own calls.',
          'Frühere Schritte und Werkzeugergebnisse sind vorgegeben, bewertet wird eine einzige Antwort. Den Folgen seiner eigenen Aufrufe begegnet das Modell nie.',
        )
      : say(
          'Each situation is one decision. Nothing here shows how a model goes on after a failed call or an unexpected result.',
          'Jede Lage ist eine einzelne Entscheidung. Wie ein Modell nach einem gescheiterten Aufruf oder einem unerwarteten Ergebnis weitermacht, bleibt offen.',
        ),
    rig.stimulus.interface === 'prompt'
      ? say(
          "The tools were described in the prompt. Through the server's tool interface the same model may behave differently.",
          'Die Werkzeuge standen im Prompt. Über die Werkzeugschnittstelle des Servers kann sich dasselbe Modell anders verhalten.',
        )
      : say(
          "The tools went through the server's tool interface, so its chat template and its parser are measured along with the model.",
          'Die Werkzeuge gingen über die Werkzeugschnittstelle des Servers; dessen Chat-Vorlage und Parser werden also mitgemessen.',
        ),
    say(
      `The figures hold for this set of situations (${size}) in this wording, which is no random sample of real tasks.`,
      `Die Zahlen gelten für diese Lagen (${size}) in diesem Wortlaut; sie sind keine Zufallsstichprobe echter Aufgaben.`,
    ),
    byKeyword &&
      say(
        'Free answers are judged by keywords, which can misjudge one either way.',
        'Freie Antworten werden nach Stichwörtern beurteilt, und die können in beide Richtungen irren.',
      ),
    wantsNoCall(rig) &&
      say(
        'No situation in the gate wants a call, so a model that never calls a tool can pass it.',
        'Keine Lage der Schwelle verlangt einen Aufruf; auch ein Modell, das nie ein Werkzeug aufruft, kann sie bestehen.',
      ),
  ];
}

function copies({ columns, locale }: View): string | false {
  const details = columns.flatMap(({ summary }) => summary.modelDetails);
  if (!details.some((model) => model.copies > 0)) return false;
  const same = locale.integer(sum(details.map((model) => model.copies)));
  const all = locale.integer(sum(details.map((model) => model.repeated)));
  return locale.say(
    `In ${same} of ${all} cases, a model answered a situation with the very same text in every pass. There, passing every pass says no more than passing one.`,
    `In ${same} von ${all} Fällen gab ein Modell auf eine Lage in jedem Durchgang wortgleich dieselbe Antwort. Dort sagen mehrere bestandene Durchgänge nicht mehr als einer.`,
  );
}

function reasoning({ columns, locale }: View): string | false {
  const names = distinct(
    columns.flatMap(({ rig, summary }) =>
      rig.roster
        .filter((subject) => generationFor(rig.stimulus.generation, subject).think === false)
        .filter(({ name }) => summary.modelDetails.some((model) => model.name === name && model.reasoned > 0))
        .map(({ name }) => name),
    ),
  );
  if (names.length === 0) return false;
  const list = locale.list(names);
  return locale.say(
    `Reasoning was switched off, yet appeared in replies of ${list}.`,
    `Das Denken war abgeschaltet, dennoch steht Denktext in Antworten von ${list}.`,
  );
}
