import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { extname, join } from 'node:path';
import { type Problem, RigbookError } from '../../base/errors.ts';
import { replaceFile } from '../../install/replace-file.ts';
import { firstRig, firstStudySchema } from '../../rig/first-studies.ts';
import { copyTemplate, writeRigFiles } from '../../rig/templates.ts';
import { requireTableName } from '../editor/table-preview.ts';
import { handler, langInput } from '../handler.ts';
import { existingFile } from '../paths.ts';
import { handlers as app } from './app.ts';

export const handlers = {
  /** Writes a study into the studies folder, with a copy of its data, and shelves it. */
  firstStudy: handler(
    { given: firstStudySchema, lang: langInput },
    async (context, { given, lang }): Promise<{ rig: string; study: string }> => {
      const taken = (await app.shelf.run(context, {})).map(({ study }) => study);
      const folderOf = (name: string): string => join(context.home, 'studies', name);
      let study: string = given.kind;
      for (let number = 2; taken.includes(study) || existsSync(folderOf(study)); number++)
        study = `${given.kind}-${number}`;

      const [folder, own] = [
        folderOf(study),
        'file' in given ? given.file : 'data' in given ? given.data?.file : undefined,
      ];
      const dataName = `data${extname(own ?? '')}`;
      const { text, template } = firstRig(given, study, lang, dataName);
      try {
        const rig = template ? copyTemplate(template, folder) : writeRigFiles({}, folder, given.kind, lang);
        replaceFile(rig, text);
        if (own !== undefined) {
          requireTableName(existingFile(own));
          copyFileSync(own, join(folder, dataName));
        }
        await app.openRig.run(context, { rig });
        return { rig, study };
      } catch (error) {
        rmSync(folder, { recursive: true, force: true });
        if (!(error instanceof RigbookError)) throw error;
        // The copy is gone, and the rig was never the user's.
        const placed = ({ place, ...problem }: Problem): Problem =>
          own && place?.file.endsWith(dataName) ? { ...problem, place: { ...place, file: own } } : problem;
        throw new RigbookError(error.failure, error.problems.map(placed));
      }
    },
  ),
};
