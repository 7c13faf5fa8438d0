import type { Block } from './blocks.ts';
import type { LineChart } from './chart.ts';
import type { Locale } from './locale.ts';

export function lossChart(
  id: string,
  series: LineChart['series'],
  { say }: Locale,
  steps?: number,
): Extract<Block, { type: 'chart' }> {
  return {
    type: 'chart',
    id,
    caption: say('Training loss', 'Loss im Training'),
    chart: {
      type: 'lines',
      x: { label: say('Step', 'Schritt'), range: steps ? [0, steps] : undefined },
      y: { label: 'Loss' },
      series,
    },
  };
}
