import { textWidth } from '../../../document/draw/measure.ts';
import { FONT_SIZE, type Mark, type Point, type Scene } from '../../../document/draw/scene.ts';
import { escapeLatex } from './latex-text.ts';
import { TEXT_WIDTH } from '../table-layout.ts';

/** In points: what a page leaves beside a caption and a note. */
const TALLEST = 620;
const ANCHORS = { start: 'base west', middle: 'base', end: 'base east' } as const;

/** A chart drawn by TeX itself, so that the report is one file and the chart has the paper's font. */
export function sceneToTikz(scene: Scene): string {
  const scale = Math.min(TEXT_WIDTH / scene.width, TALLEST / scene.height);
  const points = (pixels: number): string => `${(pixels * scale).toFixed(2)}pt`;
  const place = ([x, y]: Point): string => `(${points(x)},${points(-y)})`;

  function draw(mark: Mark): string {
    switch (mark.type) {
      case 'rect': {
        const edge = mark.edge ? `,draw=rb${mark.edge},line width=${points(0.6)}` : '';
        const corners = `${place([mark.x, mark.y])} rectangle ${place([mark.x + mark.width, mark.y + mark.height])}`;
        return `\\path[fill=rb${mark.fill}${edge}] ${corners};`;
      }
      case 'path': {
        if (mark.points.length < 2) return '';
        const dashes = mark.dash?.map((length, index) => `${index % 2 ? 'off' : 'on'} ${points(length)}`);
        const pattern = dashes ? `,dash pattern=${dashes.join(' ')}` : '';
        return `\\draw[rb${mark.stroke},line width=${points(mark.width)}${pattern}] ${mark.points.map(place).join(' --\n')};`;
      }
      case 'text': {
        const options = `anchor=${ANCHORS[mark.anchor]},text=rb${mark.paint}${mark.upright ? ',rotate=90' : ''}`;
        const text = `${mark.bold ? '\\bfseries{}' : ''}${escapeLatex(mark.text)}`;
        const room = points(textWidth(mark.text) * (mark.bold ? 1.15 : 1) + 4);
        return `\\node[${options}] at ${place([mark.x, mark.y])} {\\rbfit{${room}}{${text}}};`;
      }
      case 'figure':
        return mark.marks.map(draw).join('\n');
    }
  }

  return [
    `\\begin{tikzpicture}[inner sep=0pt,line join=round,font=\\fontsize{${points(FONT_SIZE)}}{${points(FONT_SIZE)}}\\selectfont]`,
    `\\useasboundingbox (0,0) rectangle ${place([scene.width, scene.height])};`,
    ...scene.marks.map(draw).filter((command) => command !== ''),
    '\\end{tikzpicture}',
  ].join('\n');
}
