import type { MeasuredCell } from '../../../base/cells.ts';
import { shortId } from '../../../base/short-id.ts';
import type { Block, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { lossChart } from '../../../document/loss-chart.ts';
import { RATES } from '../../../stats/confusion.ts';
import { smoothed } from '../../../stats/smoothing.ts';
import type { Hardware } from '../../../subjects/trainer/settings.ts';
import type { Trained } from '../../../subjects/trainer/settings.ts';
import type { Glance, ShownCell } from '../../protocol.ts';
import type { TrainingRig, TrainingShapes } from '../shapes.ts';
import { figuresFrom } from '../summarize.ts';

export function glance(
  { status, output, grade }: MeasuredCell<TrainingShapes>,
  { say, decimal }: Locale,
): Glance {
  if (!output || !grade)
    return {
      verdict: status === 'error' ? say('failed', 'gescheitert') : say('not trained', 'nicht trainiert'),
      right: null,
      output: '',
    };
  const figure = decimal(RATES.balancedAccuracy(grade), 2);
  return {
    verdict: say(`balanced accuracy ${figure}`, `Balanced Accuracy ${figure}`),
    right: null,
    output: `${say('Weights', 'Gewichte')} ${shortId(output.weights)}`,
  };
}

export function cellBlocks(_rig: TrainingRig, { cell }: ShownCell<TrainingShapes>, locale: Locale): Block[] {
  const { say, decimal, integer } = locale;
  const { output } = cell;
  if (!output) return [];
  const items: [string, Text][] = [
    [say('On the validation rows', 'Auf den Validierungszeilen'), glance(cell, locale).verdict],
    [say('Exported graph', 'Exportierter Graph'), { code: output.weights }],
    [say('Trained on', 'Trainiert auf'), hardwareWords(output, locale)],
    [say('Libraries', 'Bibliotheken'), librariesWords(output)],
    [
      say('Largest gap between ONNX and PyTorch', 'Größte Abweichung zwischen ONNX und PyTorch'),
      output.exportGap.toExponential(1),
    ],
  ];
  if (output.resumed.length > 0)
    items.push([
      say('Resumed after step', 'Fortgesetzt nach Schritt'),
      output.resumed.map(integer).join(', '),
    ]);
  return [
    { type: 'facts', items },
    lossChart('loss', [{ name: cell.subject, points: smoothed(output.losses, 100) }], locale),
    {
      type: 'table',
      id: 'validations',
      caption: say(
        'During the training, with tools named as in this arm',
        'Während des Trainings, mit den Werkzeugnamen dieses Arms',
      ),
      columns: [
        ...[say('Step', 'Schritt'), 'Loss', 'F1', say('Balanced accuracy', 'Balanced Accuracy')].map(
          (title) => ({ title, align: 'right' as const }),
        ),
        { title: say('Weights', 'Gewichte') },
      ],
      rows: output.validations
        .map(figuresFrom)
        .map(({ step, loss, f1, balancedAccuracy }) => [
          integer(step),
          ...[loss, f1, balancedAccuracy].map((value) => decimal(value, 3)),
          step === output.chosen ? say('kept', 'behalten') : '',
        ]),
    },
  ];
}

export function hardwareWords({ device, deviceName, precision, threads }: Hardware, { say }: Locale): string {
  return `${deviceName ?? device.toUpperCase()}, ${precision}, ${threads} ${say('threads', 'Threads')}`;
}

export function librariesWords({ libraries }: Pick<Trained, 'libraries'>): string {
  return Object.entries(libraries)
    .map((entry) => entry.join(' '))
    .join(', ');
}
