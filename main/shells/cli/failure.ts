import { describePlace, EXIT_STATUS, messageOf, RigbookError, type Problem } from '../../base/errors.ts';
import { printable } from '../../document/plain.ts';
import { jsonLine, paint } from './draw.ts';

/** Tells the user what went wrong and returns the exit status. */
export function reportFailure(caught: unknown, json: boolean): number {
  const error = caught instanceof RigbookError ? caught : asBug(caught);
  process.stderr.write(error.problems.map(drawProblem).join(''));
  if (json) {
    const { failure, message, problems, data } = error;
    process.stdout.write(`${jsonLine({ ...data, error: { failure, message, problems } })}\n`);
  }
  return EXIT_STATUS[error.failure];
}

function asBug(caught: unknown): RigbookError {
  if (caught instanceof Error && caught.name === 'AbortError') {
    return new RigbookError('unfinished', {
      message: 'Stopped.',
      remedy: 'Nothing that was stored is lost.',
    });
  }
  return new RigbookError('unfinished', {
    message: `Rigbook failed unexpectedly: ${messageOf(caught)}`,
    remedy: `Nothing that was stored is lost. Please report this:\n${caught instanceof Error ? caught.stack : ''}`,
  });
}

function drawProblem({ message, remedy, place }: Problem): string {
  const where = place ? `${describePlace(place)}: ` : '';
  return `${paint('red', 'error', process.stderr)} ${printable(`${where}${message}\n      ${remedy}`.trimEnd())}\n`;
}
