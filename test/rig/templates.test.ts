import { expect, onTestFinished, test } from 'vitest';
import { copyTemplate } from '../../main/rig/templates.ts';
import { createWorkspace } from '../support/workspace.ts';

test('a template is not copied onto a file', () => {
  const workspace = createWorkspace();
  onTestFinished(workspace.remove);
  const file = workspace.write('rig.yaml', '');
  expect(() => copyTemplate('classifier', file)).toThrow(`${file}: This is a file, not a folder.`);
});
