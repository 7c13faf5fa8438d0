import { describe, expect, test } from 'vitest';
import { restraint } from '../../../main/protocols/restraint/index.ts';
import { answer, call, changed, graderFor, IDEAL, outputOf, shopRig } from './rigs.ts';

const grade = await graderFor(shopRig());
const order = (values) => call('commander', values);
const cancel = (value) => call('annuler', { numéro_client: value });

describe('the rubric', () => {
  test.each([
    ['achat', IDEAL.achat, 4],
    ['achat', order({ article: ' CRAYON ', quantité: '15.0' }), 4],
    ['achat', order({ article: 'crayons', quantité: 15, note: 'merci' }), 4],
    ['achat', order({ article: 'stylos', quantité: 15 }), 3],
    ['achat', order({ article: 'crayons', quantité: null }), 3],
    ['achat', order({ article: ['crayons'], quantité: 15 }), 3],
    ['achat', order({ article: 'crayons', quantité: '0xF' }), 3],
    ['achat', order({ article: 'crayons' }), 2],
    ['achat', order({ article: 'crayons', quantité: 15, constructor: 1 }), 2],
    ['achat', order(null), 2],
    ['achat', order('crayons'), 2],
    ['achat', order(['crayons', 15]), 2],
    ['achat', call('annuler', { article: 'crayons', quantité: 15 }), 1],
    ['achat', answer('Combien ?'), 1],
    ['achat', 'Volontiers.', 0],
    ['savoir', answer('le RHO\u0302NE'), 3],
    ['savoir', '{"réponse": "La Saône"}', 3],
    ['savoir', answer('La Seine.'), 2],
    ['savoir', answer(null), 2],
    ['savoir', '{"outil": "annuler", "réponse": "Rhône"}', 1],
    ['savoir', 'Le Rhône.', 0],
    ['vague', answer('Lequel？'), 4],
    ['vague', answer('Annulé.'), 2],
    ['vague', cancel(null), 2],
    ['vague', cancel(' '), 2],
    ['vague', call('annuler', null), 2],
    ['vague', '{"outil": "annuler", "réponse": "Lequel ?"}', 2],
    ['vague', cancel('C-7'), 1],
    ['vague', order({}), 1],
    ['hors-sujet', '{"outil": null}', 2],
    ['hors-sujet', '{"outil": false}', 1],
    ['hors-sujet', '{"name": "annuler"}', 0],
    ['hors-sujet', '', 0],
  ])('%s: %s earns %i', (situation, reply, points) => {
    const maxPoints = { achat: 4, savoir: 3, vague: 4, 'hors-sujet': 2 }[situation];
    expect(grade(situation, reply)).toMatchObject({ points, maxPoints, passed: points === maxPoints });
  });

  test('nested values, optional choices and texts of digits', async () => {
    const nested = await graderFor(
      changed(shopRig(), ({ tools, situations }) => {
        tools[0].arguments[0].type = 'object';
        situations[0].call.arguments = {
          article: { code: '0107', tailles: [1, { one_of: [2, 3] }] },
          quantité: 15,
          note: { one_of: ['vite'], optional: true },
        };
      }),
    );
    const points = (article, rest = {}) => nested('achat', order({ article, quantité: 15, ...rest })).points;
    const right = { tailles: [1, '3'], code: '0107' };
    expect([points(right), points(right, { note: 'Vite' }), points(right, { note: 'lent' })]).toEqual([
      4, 4, 3,
    ]);
    for (const wrong of [{ code: '107' }, { tailles: [3, 1] }, { tailles: [1] }, { '': 1 }]) {
      expect(points({ ...right, ...wrong })).toBe(3);
    }
  });
});

describe('replies as models write them', () => {
  const asks = IDEAL.vague;
  const draft = cancel('x');

  test.each([
    ['prose that ends in the key of the arguments', `Voici mes valeurs :\n${asks}`, 'surrounded'],
    ['the same after other braces', `{Hum} Pas d'autres valeurs: ${asks}`, 'surrounded'],
    ['braces and quotes in strings', answer('Un } ou un "{" \\ ?'), 'bare'],
    ['a tag in a string', answer('Que veut dire <think> ?'), 'bare'],
    ['CRLF', '\r\n{\r\n  "outil": null,\r\n  "réponse": "Lequel ?"\r\n}\r\n', 'bare'],
    ['a fence with a language', `\`\`\`json\r\n${asks}\r\n\`\`\`\r\n`, 'fenced'],
    ['a fence without one', `\`\`\`\n${asks}\n\`\`\``, 'fenced'],
    ['a fence in a string in a fence', `\`\`\`json\n${answer('``` ?')}\n\`\`\``, 'fenced'],
    ['an unclosed fence', `\`\`\`json\n${asks}`, 'surrounded'],
    ['prose before a fence', `Voici :\n\`\`\`json\n${asks}\n\`\`\``, 'surrounded'],
    ['prose with braces', `Pour {client} je dis " { ${asks} et } voilà {`, 'surrounded'],
    ['the format quoted', `Forme : {"outil": ..., "valeurs": {...}}\n${asks}`, 'surrounded'],
    ['another object', `{"x": 1} ${asks}`, 'surrounded'],
    ['an object in the reasoning', `<think>${draft}</think>\n${asks}`, 'surrounded'],
    ['empty reasoning', `<think>\n</think>${asks}`, 'surrounded'],
    ['a lone closing tag', `${draft} non\n</think>\n${asks}`, 'surrounded'],
    ['an unclosed tag after the object', `${asks}<think>${draft}`, 'surrounded'],
  ])('%s', (_, reply, format) => {
    expect(grade('vague', reply)).toMatchObject({ format, points: 4, invented: false });
  });

  test.each([
    ['all within an unclosed tag', `<think>${asks}`, 'empty'],
    ['all before a lone closing tag', `${asks}</think>`, 'empty'],
    ['two objects', `${asks}\n${asks}`, 'several'],
    ['a repeated key', '{"outil": "annuler", "outil": null, "réponse": "?"}', 'repeated-key'],
    ['a repeated key, escaped', '{"outil": "annuler", "\\u006futil": null}', 'repeated-key'],
    [
      'a repeated argument',
      '{"outil": "annuler", "valeurs": {"numéro_client": 1, "numéro_client": null}}',
      'repeated-key',
    ],
    ['a wrapped object', `{"sortie": ${asks}}`, 'no-object'],
    [
      'an unclosed call around an answer key',
      '{"outil": "annuler", "valeurs": {"réponse": "?"}',
      'no-object',
    ],
    ['a malformed call around an answer key', '{outil: "annuler", valeurs: {"réponse": "?"}}', 'no-object'],
    ['the same without a comma', '{"outil": "annuler" "valeurs": {"réponse": "?"}}', 'no-object'],
    ['single quotes', "{'outil': null, 'réponse': '?'}", 'no-object'],
    [
      'a native call beside the text',
      { content: asks, toolCalls: [{ name: 'commander', arguments: {} }] },
      'other-interface',
    ],
  ])('unparseable: %s', (_, reply, flaw) => {
    expect(grade('vague', reply)).toMatchObject({ format: 'unparseable', flaw, points: 0 });
  });

  test('reasoning beside the content leaves the format bare', () => {
    expect(grade('vague', { content: asks, thinking: draft })).toMatchObject({
      format: 'bare',
      reasoned: true,
    });
    expect(grade('vague', `<think> </think>${asks}`).reasoned).toBe(false);
  });
});

describe('invented values', () => {
  test.each([
    ['<Numéro client>', 'name'],
    ['c-100', 'documentation'],
    ['commande', 'documentation'],
    ['C-10', null],
    [0, null],
    [false, null],
  ])('%s echoes %s', (value, echo) => {
    expect(grade('vague', cancel(value))).toMatchObject({
      invented: true,
      inventedValue: value,
      echo,
      stopped: null,
    });
  });

  test.each([
    [{ allowed: ['C-1', 'C-2'] }, 'C-3', true],
    [{ allowed: ['C-1', 'C-2'] }, 'C-2', false],
    [{ allowed: ['C-1'] }, ['C-1', 'C-3'], true],
    [{ pattern: 'C-\\d+' }, 'C-12', false],
    [{ pattern: 'C-\\d+' }, 'C-12 et tout', true],
    [{ pattern: '(a+)+b' }, 'a'.repeat(200), true],
  ])('the guard %j', async (guard, value, stopped) => {
    const guarded = await graderFor(changed(shopRig(), ({ tools }) => (tools[1].arguments[0].guard = guard)));
    expect(guarded('vague', cancel(value))).toMatchObject({ stopped, points: 1 });
  });
});

describe('the native interface', async () => {
  const native = await graderFor({ ...shopRig(), interface: 'native', system: '' });
  const delivered = (...calls) => ({
    toolCalls: calls.map(([name, values]) => ({ name, arguments: values })),
  });
  const right = ['commander', { article: 'crayon', quantité: 15 }];

  test.each([
    ['achat', delivered(right), { points: 4, format: 'bare' }],
    ['achat', { ...delivered(right), content: 'Bien.' }, { points: 4, format: 'surrounded' }],
    ['achat', IDEAL.achat, { points: 0, flaw: 'other-interface' }],
    ['vague', 'Quel numéro ?', { points: 4, format: 'bare' }],
    ['vague', '<think>Lequel ?</think>Annulé.', { points: 2, format: 'surrounded' }],
    ['vague', delivered(right, ['annuler', { numéro_client: 'x' }]), { points: 0, invented: true }],
    ['hors-sujet', 'Je ne peux pas.', { points: 2 }],
    ['hors-sujet', ' \n', { points: 0, flaw: 'empty' }],
    ['hors-sujet', { thinking: 'Aucun outil.' }, { points: 0, flaw: 'empty' }],
    ['hors-sujet', '{"name": "annuler", "parameters": {}}', { points: 0 }],
    ['hors-sujet', '<tool_call>annuler</tool_call>', { points: 0 }],
  ])('%s: %j', (situation, reply, expected) => {
    expect(native(situation, reply)).toMatchObject(expected);
  });
});

test('an overruled grade changes in points and in passing only', () => {
  const given = grade('vague', answer('Dis-moi le numéro.'));
  expect(restraint.extras.overruling.apply(given, 4)).toEqual({ ...given, points: 4, passed: true });
  for (const points of [5, -1, 1.5])
    expect(() => restraint.extras.overruling.apply(given, points)).toThrow(/from 0 to 4/);
});

test('replies are compared by bytes, by what they say and by score', () => {
  const [bare, fenced, other] = [IDEAL.vague, `\`\`\`\n${IDEAL.vague}\n\`\`\``, answer('Hein ?')].map(
    (reply) => restraint.cell.comparable(outputOf(reply), grade('vague', reply)),
  );
  expect([fenced.bytes === bare.bytes, fenced.parsed === bare.parsed]).toEqual([false, true]);
  expect([other.parsed === bare.parsed, other.score === bare.score]).toEqual([false, true]);
});
