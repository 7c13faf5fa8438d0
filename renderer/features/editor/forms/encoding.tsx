import type { ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import type { Wording } from '../../../../main/document/locale.ts';
import { useLocale } from '../../../client/locale.ts';
import { Excerpt } from '../../../ui/excerpt.tsx';
import { Choice, usePlace } from './controls.tsx';
import { textOf } from './form.ts';

const ENCODINGS: readonly [label: string, ...words: Wording][] = [
  ['windows-1252', 'Western European', 'Westeuropäisch'],
  ['windows-1250', 'Central European', 'Mitteleuropäisch'],
  ['windows-1251', 'Cyrillic', 'Kyrillisch'],
  ['windows-1253', 'Greek', 'Griechisch'],
  ['windows-1254', 'Turkish', 'Türkisch'],
  ['windows-1255', 'Hebrew', 'Hebräisch'],
  ['windows-1256', 'Arabic', 'Arabisch'],
  ['macintosh', 'Western European, Mac', 'Westeuropäisch, Mac'],
  ['shift_jis', 'Japanese', 'Japanisch'],
  ['gbk', 'Simplified Chinese', 'Chinesisch, vereinfacht'],
  ['big5', 'Traditional Chinese', 'Chinesisch, traditionell'],
  ['euc-kr', 'Korean', 'Koreanisch'],
  ['utf-16le', 'Unicode without a mark', 'Unicode ohne Markierung'],
];

/** For a file that is not Unicode. `telling` are cells as the chosen encoding reads them. */
export function EncodingChoice({ at, telling }: { at: RigPath; telling: string[] }): ReactNode {
  const { say } = useLocale();
  const chosen = textOf(usePlace(at).value);
  const options = ENCODINGS.map(([label, ...words]) => [label, `${say(...words)} (${label})`] as const);
  const other = chosen && !options.some(([label]) => label === chosen) ? [chosen] : [];
  return (
    <>
      <Choice
        at={at}
        label={say('Encoding', 'Zeichenkodierung')}
        placeholder="Unicode"
        hint={say(
          'The file does not say. Choose the one under which its text reads rightly.',
          'Die Datei verrät sie nicht. Wählen Sie die, mit der ihr Text richtig aussieht.',
        )}
        options={[...options, ...other]}
      />
      {telling.length > 0 && (
        <Excerpt label={say('It then reads', 'Sie liest sich dann so')} text={telling.join('\n')} />
      )}
    </>
  );
}
