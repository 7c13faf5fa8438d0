import { stringify } from 'yaml';
import type { RunView } from '../../analysis/run-view.ts';
import { at } from '../../base/lists.ts';
import { shortId } from '../../base/short-id.ts';
import type { Locale } from '../../document/locale.ts';
import { articleTemplate } from '../../rig/templates.ts';
import { basisOf } from '../basis.ts';
import { parseArticle } from './source.ts';
/** A first article on these runs: the template of their kind, under their author's title. */
export function draftArticle(views: readonly RunView[], locale: Locale): string {
  const { lead, views: all, columns } = basisOf(views, locale);
  const ids = all.map(({ run }) => shortId(run.id));
  const isSideBySide = columns.length > 1;
  const head = {
    title: lead.prose.title,
    authors: lead.prose.authors,
    lang: locale.lang,
    lead: '{{study#finding}}',
    runs: {
      study: ids.length > 1 ? ids : ids[0],
      ...(isSideBySide && { first: at(columns, 0).runs.map(shortId) }),
    },
  };
  const { body } = parseArticle(articleTemplate(lead.rig.kind, locale.lang), '');
  // A value is one run's, a table has all of them.
  const text = isSideBySide
    ? body.replace(
        /\{\{study\.([^|}]*)(\|.*?)?\}\}/g,
        (_, path: string, filter?: string) =>
          `{{first.${path}${filter ?? ''}}}${filter ? '' : ' ({{first.machine}})'}`,
      )
    : body;
  return `---\n${stringify(head, { lineWidth: 0 })}---\n${text}`;
}
