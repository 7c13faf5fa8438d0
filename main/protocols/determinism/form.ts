import type { Form } from '../../document/form.ts';
import { MODELS_FORM, SEED_WORDS } from '../chat/models.ts';
import { HEADER_FORM } from '../header.ts';

export const PROMPT_FORM = {
  id: ['Name of the prompt', 'Name des Prompts'],
  user: { label: ['The user says', 'Die Anfrage'], rows: 2 },
  system: { label: ['A system prompt of its own', 'Eigener Systemprompt'], rows: 1 },
} satisfies Form;

export const SETTING_FORM = {
  id: ['Name of the settings', 'Name der Einstellungen'],
  generation: ['Values', 'Werte'],
} satisfies Form;

export const DETERMINISM_FORM = {
  ...HEADER_FORM,
  ...MODELS_FORM,
  system: { label: ['System prompt for all', 'Systemprompt für alle'], tab: ['Prompts', 'Prompts'], rows: 1 },
  prompts: {
    label: ['Prompts', 'Prompts'],
    title: ['id'],
    summary: ['user'],
    add: [[['Add a prompt', 'Prompt hinzufügen'], { id: 'prompt', user: '' }]],
  },
  passes: { label: ['Passes', 'Durchgänge'], tab: ['Repeats', 'Wiederholungen'] },
  starts: {
    label: ['Starts', 'Start'],
    choices: {
      cold: ['Cold: reloaded each time', 'Kalt: jedes Mal neu geladen'],
      warm: ['Warm: asked once before', 'Warm: vorher einmal gefragt'],
    },
  },
  seeds: { label: ['Seeds', 'Seeds'], choices: SEED_WORDS },
  settings: {
    label: ['Settings to compare', 'Verglichene Einstellungen'],
    title: ['id'],
    summary: ['generation'],
    add: [[['Add settings', 'Einstellungen hinzufügen'], { id: 'sampled', generation: { temperature: 1 } }]],
  },
} satisfies Form;
