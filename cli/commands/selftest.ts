import { seconds } from '../../helpers/history/narrate.js';
import { mark, plain } from '../../reports/terminal/text.js';
import {
  selftest as test,
  type SelftestListener,
  type SelftestOptions,
  type VariantResult,
} from '../../runner/selftest.js';
import { Narrator } from '../narrator.js';

function lineOf({ name, caughtBy, judged, surprise }: VariantResult): string {
  if (surprise)
    return `${name}${caughtBy ? ' is not caught' : ''}: ${surprise.id} is ${surprise.verdict} (${surprise.reason})`;
  if (judged.length === 0) return `${name} fails nothing in its part of the scenarios`;
  return caughtBy
    ? `${name} is caught by ${caughtBy}: ${judged[0]?.reason}`
    : `${name} passes all ${judged.length} requirements`;
}

export async function selftest(options: SelftestOptions): Promise<number> {
  const narrator = new Narrator();
  const listener: SelftestListener = {
    planned: (scenarios) => narrator.begin(scenarios),
    finished: (job) => narrator.progress.finish(job),
    judged: (result) => narrator.progress.print(`${mark(result.surprise ? 'fail' : 'pass')} ${plain(lineOf(result))}`),
  };
  const { folder, results } = await test(options, narrator.control(listener)).finally(() => narrator.progress.stop());
  if (!results) return 3;
  const failed = results.filter(({ surprise }) => surprise).length;
  console.log(
    `\nHistories: ${plain(folder)} (${seconds(performance.now())})\nselftest: ${results.length - failed} passed, ${failed} failed`,
  );
  return failed === 0 ? 0 : 1;
}
