import { readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../main/install/layout.ts';
import { rigJsonSchema, rigKeys } from '../../main/rig/json-schema.ts';
import { listTemplates, templateRig } from '../../main/rig/templates.ts';
import { createWorkspace } from '../support/workspace.ts';

const shipped = () => JSON.parse(readFileSync(packagePath('resources/rig.schema.json'), 'utf8'));
const validator = new Validator(shipped(), '7', false);
const template = (name) => parse(readFileSync(templateRig(name), 'utf8'));

test('the shipped schema is current; `npm run schema` writes it anew', () => {
  expect(shipped()).toEqual(rigJsonSchema());
});

test('`rigbook schema` prints it', async () => {
  const workspace = createWorkspace();
  expect(await workspace.json('schema').finally(workspace.remove)).toEqual(shipped());
});

test.each(listTemplates().map(({ name }) => name))('another validator accepts the template %s', (name) => {
  expect(validator.validate(template(name)).errors).toEqual([]);
});

test.each([
  ['restraint', { pases: 3 }, '#/pases'],
  ['restraint', { kind: 'quiz' }, '#/kind'],
  ['restraint', { study: 'two\nlines' }, '#/study'],
  ['restraint', { generation: { temperature: 'hot' } }, '#/generation/temperature'],
  ['classifier', { variants: ['shouting'] }, '#/variants/0'],
  ['determinism', { passes: 1 }, '#/passes'],
])('it refuses %s with %j', (name, changes, place) => {
  const { errors } = validator.validate({ ...template(name), ...changes });
  expect(errors.map(({ instanceLocation }) => instanceLocation)).toContain(place);
});

test('keys are listed with their choices and defaults, also within alternatives', () => {
  const key = (path) => rigKeys('restraint').find((one) => one.path === path);
  expect(key('interface')).toMatchObject({ choices: ['prompt', 'native'], fallback: 'prompt' });
  expect(key('models.*.generation.think').choices).toEqual([true, false, 'low', 'medium', 'high']);
});
