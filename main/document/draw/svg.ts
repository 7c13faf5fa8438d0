import { element, escapeXml } from '../xml.ts';
import { COLOURS, type Paint } from './palette.ts';
import { FONT_SIZE, type Box, type FigureMark, type Mark, type Scene, type TextMark } from './scene.ts';

export interface DrawOptions {
  /**
   * `static` (the default) is dark on white, for files. `css` takes the page's font and follows its
   * `color-scheme`; the variables `--chart-ink`, `--chart-paper` and so on replace single colours.
   */
  theme?: 'static' | 'css';
  /** A font family for the static theme. */
  font?: string;
  /** Where a bar links to. */
  href?: (series: number, category: number) => string | undefined;
}

const FONTS = "Inter, 'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif";

export function sceneToSvg(scene: Scene, options: DrawOptions): string {
  const [width, height] = [round(scene.width), round(scene.height)];
  const isFile = options.theme !== 'css';
  // A file may be shown on a dark page, where dark text needs its own paper.
  const paper = isFile ? element('rect', { width, height, fill: colour('paper', options) }) : '';
  return element(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      class: 'chart',
      role: options.href ? 'group' : 'img',
      'aria-label': scene.description,
      'font-family': isFile ? (options.font ?? FONTS) : undefined,
      'font-size': FONT_SIZE,
    },
    paper + scene.marks.map((mark) => markToSvg(mark, options)).join(''),
  );
}

function markToSvg(mark: Mark, options: DrawOptions): string {
  switch (mark.type) {
    case 'rect':
      return element('rect', {
        ...roundBox(mark),
        fill: colour(mark.fill, options),
        stroke: mark.edge && colour(mark.edge, options),
        'stroke-width': mark.edge && 0.6,
      });
    case 'path':
      return element('polyline', {
        points: mark.points.map((point) => point.map(round).join(',')).join(' '),
        fill: 'none',
        stroke: colour(mark.stroke, options),
        'stroke-width': mark.width === 1 ? undefined : mark.width,
        'stroke-linejoin': mark.points.length > 2 ? 'round' : undefined,
        'stroke-dasharray': mark.dash?.join(' '),
      });
    case 'text':
      return textToSvg(mark, options);
    case 'figure':
      return figureToSvg(mark, options);
  }
}

function textToSvg(mark: TextMark, options: DrawOptions): string {
  const [x, y] = [round(mark.x), round(mark.y)];
  const attributes = {
    x,
    y,
    fill: colour(mark.paint, options),
    'text-anchor': mark.anchor === 'start' ? undefined : mark.anchor,
    'font-weight': mark.bold ? 600 : undefined,
    transform: mark.upright ? `rotate(-90 ${x} ${y})` : undefined,
  };
  return element('text', attributes, escapeXml(mark.text));
}

function figureToSvg(mark: FigureMark, options: DrawOptions): string {
  const group = element(
    'g',
    { 'data-figure': `${mark.series}:${mark.category}` },
    element('title', {}, escapeXml(mark.title)) +
      element('rect', { ...roundBox(mark.area), class: 'area', fill: 'none', 'pointer-events': 'all' }) +
      mark.marks.map((part) => markToSvg(part, options)).join(''),
  );
  const href = options.href?.(mark.series, mark.category);
  return href === undefined ? group : element('a', { href, 'aria-label': mark.title }, group);
}

function colour(paint: Paint, { theme }: DrawOptions): string {
  const [light, dark] = COLOURS[paint];
  return theme === 'css' ? `var(--chart-${paint},light-dark(${light},${dark}))` : light;
}

function roundBox({ x, y, width, height }: Box): Record<keyof Box, number> {
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

function round(pixels: number): number {
  return Math.round(pixels * 10) / 10;
}
