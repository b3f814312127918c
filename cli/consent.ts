// What the user is told and asked while nlc changes a live cluster.
import { plainLines } from '../reports/terminal/text.js';
import type { RunListener } from '../runner/listener.js';
import { onInterruption } from './interruption.js';
import type { Narrator } from './narrator.js';

// Under npm or npx, one Ctrl-C arrives twice: from the terminal, and passed on.
const echoMs = 1000;
const restoreHint = 'Run nlc restore to undo the rest.';

export function tellNotUndone(problems: string[], ...hints: string[]): void {
  if (problems.length > 0) console.error(plainLines(['Not everything was undone:', ...problems, ...hints].join('\n')));
}

export function leaseLost(): never {
  console.error('nlc: another nlc has taken the Lease, so this one stops and leaves the undoing to it.');
  process.exit(3);
}

export function liveListener(narrator: Narrator): RunListener {
  let interruptedAt: number | undefined;
  const interrupted = (): void => {
    if (interruptedAt === undefined)
      narrator.progress.print('Undoing the changes. Press Ctrl-C again to leave them to nlc restore.');
    interruptedAt ??= performance.now();
    if (performance.now() - interruptedAt < echoMs) return;
    narrator.progress.print(restoreHint);
    process.exit(3);
  };
  return {
    asksConsent(effects) {
      for (const { flag, lines } of effects)
        console.log(plainLines([`With ${flag}, nlc will:`, ...lines.map((line) => `  ${line}`)].join('\n')));
    },
    planned(plan, scenarios) {
      narrator.begin(scenarios, plan);
      onInterruption(interrupted);
    },
    concluded(result) {
      narrator.tellSummary(result);
      tellNotUndone(result.notUndone, restoreHint);
    },
    leaseLost,
  };
}
