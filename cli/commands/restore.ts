import { plain } from '../../reports/terminal/text.js';
import { restore as undo } from '../../runner/live/restore.js';
import type { LiveOptions } from '../../runner/options.js';
import { leaseLost, tellNotUndone } from '../consent.js';

export async function restore(options: LiveOptions): Promise<number> {
  const { run, problems } = await undo(options, { note: (line) => console.log(plain(line)), leaseLost });
  tellNotUndone(problems);
  if (problems.length > 0) return 3;
  console.log(run === undefined ? 'There is no journal, so nothing is left to undo.' : plain(`Run ${run} is undone.`));
  return 0;
}
