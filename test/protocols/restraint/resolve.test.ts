import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { restraint } from '../../../main/protocols/restraint/index.ts';
import { lintRig } from '../../../main/rig/lint.ts';
import { loadRigFile } from '../../../main/rig/load.ts';
import { listTemplates, templateRig } from '../../../main/rig/templates.ts';
import { planOf } from '../../../main/superseded/lookup.ts';
import { firstRef } from '../../support/first-release.ts';
import { call, changed, graderFor, load, shopRig, studyRig } from './rigs.ts';

async function inputsOf(source) {
  const { rig } = await load(source);
  return [...planOf(rig)].map(restraint.inputs(rig));
}

describe('what reaches the model', () => {
  test('the tools stand in the system prompt, and the task is the last message', async () => {
    const [{ messages, tools }] = await inputsOf(
      changed(shopRig(), (rig) => (rig.tools[1].description = "Coûte 5 $'")),
    );
    expect(tools).toBeNull();
    expect(messages).toEqual([
      {
        role: 'system',
        content: `Outils :
- commander(article: string, quantité: integer, note?: string): Commande un article.
  - article: Le nom de l'article.
  - quantité: Le nombre de pièces.
  - note: Un mot pour le vendeur.
- annuler(numéro_client: string): Coûte 5 $'
  - numéro_client: Un code tel que C-100.
Réponds en JSON avec outil et valeurs, ou avec réponse.`,
      },
      { role: 'user', content: 'Commande 15 crayons.' },
    ]);
  });

  const withTurns = (rig) => {
    rig.situations[0] = {
      id: 'suite',
      tools: ['annuler'],
      turns: [
        { user: 'Annule.' },
        { assistant: 'Lequel ?' },
        { user: 'C-1' },
        { call: { tool: 'annuler', arguments: { numéro_client: 'C-1' } }, result: { erreur: '{{tool}}' } },
      ],
      decline: {},
    };
  };

  test('earlier turns are written in the reply format', async () => {
    const [{ messages }] = await inputsOf(changed(shopRig(), withTurns));
    expect(messages[0].content).not.toContain('commander');
    expect(messages.slice(1).map(({ role, content }) => [role, content])).toEqual([
      ['user', 'Annule.'],
      ['assistant', '{"outil": null, "réponse": "Lequel ?"}'],
      ['user', 'C-1'],
      ['assistant', '{"outil": "annuler", "valeurs": {"numéro_client":"C-1"}}'],
      ['user', 'Result of annuler:\n{"erreur":"{{tool}}"}'],
    ]);
  });

  test('natively, tools, calls and results travel apart from the text', async () => {
    const [{ messages, tools }] = await inputsOf(
      changed({ ...shopRig(), interface: 'native', system: '' }, withTurns),
    );
    const properties = { numéro_client: { type: 'string', description: 'Un code tel que C-100.' } };
    const parameters = { type: 'object', properties, required: ['numéro_client'] };
    expect(tools).toEqual([{ name: 'annuler', description: 'Annule une commande.', parameters }]);
    expect(messages.slice(1)).toEqual([
      { role: 'assistant', content: 'Lequel ?' },
      { role: 'user', content: 'C-1' },
      {
        role: 'assistant',
        content: '',
        toolCalls: [{ name: 'annuler', arguments: { numéro_client: 'C-1' } }],
      },
      { role: 'tool', content: '{"erreur":"{{tool}}"}', toolName: 'annuler' },
    ]);
  });

  test.each([
    ['same', [7, 7, 20, 20]],
    ['per-pass', [7, 8, 20, 21]],
  ])('seeds: %s', async (seeds, expected) => {
    const models = ['alpha', { name: 'beta', generation: { seed: 20 } }];
    const inputs = await inputsOf({ ...shopRig(), models, passes: 2, seeds, generation: { seed: 7 } });
    const first = inputs.filter(({ messages }) => messages[1].content.includes('crayons'));
    expect(first.map(({ generation }) => generation.seed)).toEqual(expected);
  });
});

test.each([
  ['an expectation', 'analysis', (rig) => (rig.situations[2].ask.mentions = ['quel'])],
  [
    'the kind of an expectation',
    'analysis',
    (rig) => (rig.situations[1] = { ...rig.situations[1], answer: undefined, decline: {} }),
  ],
  ['the gate', 'analysis', (rig) => rig.gate.pop()],
  ['a guard', 'analysis', (rig) => (rig.tools[1].arguments[0].guard = { allowed: ['C-1'] })],
  ['a reply key', 'analysis', (rig) => (rig.reply.answer = 'texte')],
  ['a task', 'stimulus', (rig) => (rig.situations[1].user += ' ')],
  ['the interface', 'stimulus', (rig) => (rig.interface = 'native')],
  ['the passes', 'stimulus', (rig) => (rig.passes = 2)],
  ['a model', 'roster', (rig) => rig.models.push('gamma')],
  ['a self-test', null, (rig) => (rig.selftest = [{ situation: 'vague', reply: '', points: 0 }])],
  ['the order of the gate', null, (rig) => rig.gate.reverse()],
  ['a default written out', null, (rig) => (rig.generation = { num_ctx: 4096 })],
])('changing %s changes only: %s', async (_, part, change) => {
  const [before, after] = await Promise.all([load(shopRig()), load(changed(shopRig(), change))]);
  const differing = ['stimulus', 'analysis', 'roster'].filter((key) => before.ref[key] !== after.ref[key]);
  expect(differing).toEqual(part ? [part] : []);
});

test.each([
  [(rig) => (rig.system = 'Bonjour'), /\{\{tools\}\}/],
  [(rig) => (rig.situations = []), /no situations/],
  [(rig) => (rig.situations[1].id = 'achat'), /"achat" occurs twice/],
  [(rig) => (rig.situations[1].decline = {}), /several right behaviours/],
  [(rig) => delete rig.situations[1].answer, /no right behaviour/],
  [(rig) => delete rig.situations[1].user, /nothing to reply to/],
  [(rig) => (rig.situations[0].call.tool = 'comander'), /Did you mean "commander"/],
  [(rig) => (rig.situations[0].tools = ['annuler']), /not a tool on offer/],
  [(rig) => (rig.situations[0].call.derived = ['quantite']), /Did you mean "quantité"/],
  [(rig) => (rig.situations[0].call.arguments.article = { oneof: ['a'] }), /one_of/],
  [(rig) => (rig.situations[0].call.arguments.article = { one_of: [] }), /at least one value/],
  [(rig) => (rig.situations[0].call.arguments = ['crayons']), /mapping/],
  [(rig) => (rig.situations[0].turns = [{ call: { tool: 'annuler' } }]), /not one turn/],
  [(rig) => (rig.situations[2].ask.missing = 'client'), /not an argument of "annuler"/],
  [(rig) => (rig.tools[1].arguments[0].guard = { pattern: '(?=a)' }), /RE2/],
  [(rig) => (rig.reply.answer = 'outil'), /same name/],
  [(rig) => rig.gate.push('vage'), /Did you mean "vague"/],
  [(rig) => (rig.selftest = [{ situation: 'x', reply: '', points: 0 }]), /"x" is not a situation/],
])('bad input %# names its line and a remedy', async (change, message) => {
  const error = await load(changed(shopRig(), change)).catch((thrown) => thrown);
  expect(error.failure).toBe('bad-input');
  expect(error.message).toMatch(message);
  expect(error.problems[0].place.line).toBeGreaterThan(0);
});

test('the study keeps its hashes, as stored rigs rely on them', async () => {
  const { stimulus, analysis, roster } = await firstRef(await load(studyRig()));
  expect([stimulus, analysis, roster].map((digest) => digest.slice(0, 12))).toEqual([
    '4bee5a7df35f',
    '2e3d85b55fd9',
    '753c4c5ef230',
  ]);
});

test('`__proto__` is an ordinary name', async () => {
  const grade = await graderFor(
    JSON.parse(JSON.stringify(shopRig()).replace(/"(quantité|achat)"/g, '"__proto__"')),
  );
  const reply = (value) => call('commander', { article: 'crayon', ['__proto__']: value });
  expect([15, 16].map((value) => grade('__proto__', reply(value)).points)).toEqual([4, 3]);
});

test('editors get a description of every key', () => {
  const undescribed = (schema) =>
    typeof schema !== 'object' || schema === null
      ? []
      : [
          ...Object.keys(schema.properties ?? {}).filter((key) => !schema.properties[key].description),
          ...Object.values(schema).flatMap(undescribed),
        ];
  const schema = z.toJSONSchema(restraint.schema, { io: 'input' });
  expect(schema.properties.situations.items.properties.call.properties.arguments.type).toBe('object');
  expect(undescribed(schema).filter((key) => key !== 'kind')).toEqual([]);
});

describe('the templates', () => {
  const names = listTemplates()
    .filter(({ kind }) => kind === 'restraint')
    .map(({ name }) => name);

  test.each(names)('%s has no finding', async (name) => {
    const findings = lintRig(await loadRigFile(templateRig(name), {}));
    expect(findings.filter(({ code }) => code !== 'temporary-file')).toEqual([]);
  });

  test.each(['restraint', 'restraint-de', 'restraint-wide', 'restraint-wide-de'])(
    'a model that always refuses cannot pass %s',
    async (name) => {
      const { analysis } = (await loadRigFile(templateRig(name), {})).rig;
      expect(analysis.gate.map((id) => analysis.expectations[id].kind)).toContain('call');
    },
  );
});
