import type { Rig, Subject } from '../../../base/rig.ts';
import type { Block, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { settingsText } from '../../../subjects/chat/generation.ts';
import { groupsOf, settingGeneration } from '../groups.ts';
import type { Determinism, Setting, Stimulus } from '../shapes.ts';
import { seedsWords, startWord } from './words.ts';

export function rules(rig: Rig<Determinism>, locale: Locale): Block[] {
  const { say } = locale;
  const { stimulus } = rig;
  return [
    {
      type: 'facts',
      items: [
        [say('Groups per model', 'Gruppen je Modell'), locale.integer(groupsOf(stimulus).length)],
        [say('Passes per group', 'Durchgänge je Gruppe'), locale.integer(stimulus.passes)],
        ['Start', locale.list(stimulus.starts.map((start) => startWord(start, locale)))],
        ['Seed', locale.list(stimulus.seeds.map((seeds) => seedsWords(seeds, locale)))],
      ],
    },
    { type: 'list', items: method(locale) },
    {
      type: 'table',
      id: 'settings',
      caption: say('The settings', 'Die Einstellungen'),
      columns: [{ title: 'Name' }, { title: say('Values', 'Werte') }],
      rows: settingsRows(rig),
    },
    ...stimulus.prompts.flatMap(({ id, system, user }): Block[] => [
      ...(system === null ? [] : [{ type: 'excerpt' as const, label: `Prompt ${id}: system`, text: system }]),
      { type: 'excerpt', label: `Prompt ${id}`, text: user },
    ]),
  ];
}

/** The rig's settings, then those that come out otherwise for a model with its own. */
function settingsRows({ stimulus, roster }: Rig<Determinism>): Text[][] {
  const sent = (setting: Setting, subject?: Subject): string =>
    settingsText(settingGeneration(stimulus, setting, subject));
  return [
    ...stimulus.settings.map((setting) => [setting.id, { code: sent(setting) }]),
    ...roster.flatMap((subject) =>
      stimulus.settings
        .filter((setting) => sent(setting, subject) !== sent(setting))
        .map((setting) => [`${setting.id} (${subject.name})`, { code: sent(setting, subject) }]),
    ),
  ];
}

function method({ say }: Locale): Text[] {
  return [
    say(
      'A group is one prompt under one set of settings, started cold or warm, with a fixed or a varied seed. Its passes follow each other directly.',
      'Eine Gruppe ist ein Prompt mit einem Satz Einstellungen, kalt oder warm gestartet, mit festem oder wechselndem Seed. Ihre Durchgänge folgen unmittelbar aufeinander.',
    ),
    say(
      'Cold: the model is unloaded before every pass. Warm: the same request is made once beforehand; that reply is stored but not compared.',
      'Kalt: Das Modell wird vor jedem Durchgang entladen. Warm: Dieselbe Anfrage wird vorab einmal gestellt; diese Antwort wird gespeichert, aber nicht verglichen.',
    ),
    say(
      'A group is reproducible if every pass ended by itself with the same content and reasoning, character for character. It differs if two finished replies differ. Otherwise it is undecided and not counted.',
      'Eine Gruppe ist reproduzierbar, wenn jeder Durchgang von selbst endete und Inhalt wie Denktext Zeichen für Zeichen gleich sind. Sie weicht ab, wenn sich zwei vollständige Antworten unterscheiden. Sonst ist sie unentschieden und zählt nicht mit.',
    ),
  ];
}

export function limitations({ passes }: Stimulus, locale: Locale): Text[] {
  const { say } = locale;
  return [
    say(
      `${locale.integer(passes)} equal replies do not rule out a rare deviation, and a short reply has fewer places at which to part than a long one.`,
      `${locale.integer(passes)} gleiche Antworten schließen eine seltene Abweichung nicht aus, und eine kurze Antwort bietet dafür weniger Gelegenheit als eine lange.`,
    ),
    say(
      'Requests were made one at a time. A server under parallel load, another version or other hardware can reply differently.',
      'Die Anfragen liefen einzeln. Ein Server unter paralleler Last, eine andere Version oder andere Hardware kann anders antworten.',
    ),
    say(
      'Only the text is compared: replies that differ can mean the same, and equal ones can be wrong.',
      'Verglichen wird nur der Text: Verschiedene Antworten können dasselbe bedeuten, und gleiche können falsch sein.',
    ),
  ];
}
