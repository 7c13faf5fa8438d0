import type { RunView } from '../../analysis/run-view.ts';
import { badInput } from '../../base/errors.ts';
import { shortId } from '../../base/short-id.ts';
import { writeWhole } from '../../install/write-whole.ts';

/** Every call of the runs' episodes as a row that a classifier rig reads. Returns how many there are. */
export async function exportRows(logs: readonly [RunView, subject: string][], out: string): Promise<number> {
  const other = logs.find(([{ protocol }]) => !protocol.extras.courseOf);
  if (other)
    throw badInput(
      `A ${other[0].rig.kind} study has no calls to export as rows.`,
      'Name a run of an agent study.',
    );
  let written = 0;
  await writeWhole(out, function* () {
    for (const [view, subject] of logs) {
      for (const cell of view.cells().values(subject)) {
        const episode = [shortId(view.run.id), subject, cell.variant, cell.item, cell.pass].join('/');
        for (const [place, row] of (view.protocol.extras.courseOf?.(view.rig, cell).rows() ?? []).entries()) {
          written++;
          yield `${JSON.stringify({ id: `${episode}/${place + 1}`, task: cell.item, ...row })}\n`;
        }
      }
    }
  });
  return written;
}
