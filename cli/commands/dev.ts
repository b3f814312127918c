import { relative } from 'node:path';
import { counted } from '../../helpers/verdicts/requirement.js';
import { doubtStories } from '../../reports/terminal/failure.js';
import { streamLine } from '../../reports/terminal/stream.js';
import { summary, whereToLook } from '../../reports/terminal/summary.js';
import { paint, plain, plainLines, shellLine } from '../../reports/terminal/text.js';
import { develop } from '../../runner/dev/dev.js';
import type { DevListener } from '../../runner/dev/round.js';
import type { DevOptions } from '../../runner/options.js';
import { EnterKey } from '../enter-key.js';
import { Narrator } from '../narrator.js';

const shortest = (path: string): string => (relative('.', path).startsWith('..') ? path : relative('.', path) || '.');

function devListener(narrator: Narrator): DevListener {
  const enter = new EnterKey();
  const say = (text: string): void => narrator.progress.print(text);
  let lastCommand: string | undefined;
  return {
    began(watched) {
      narrator.catchInterruption();
      if (watched.length > 0) say(plain(`Watching ${watched.map(shortest).join(', ')}`));
    },
    planned(plan, scenarios) {
      narrator.beginRound(scenarios, plan);
      say(`Judging ${plain(plan.target.name)} in ${counted(scenarios, 'scenario')}, seed ${plan.seed}`);
    },
    streamed: (lines) => say(lines.map(streamLine).join('\n')),
    judged(report, folder) {
      narrator.progress.stop();
      say([...doubtStories(report, folder), summary(report), whereToLook(folder)].map((part) => `\n${part}`).join(''));
    },
    refused(message) {
      narrator.progress.stop();
      console.error(`nlc: ${plainLines(message)}`);
    },
    idle: () => say(paint('dim', 'Waiting for a change. Enter plays again, and Ctrl-C ends.')),
    again: (file) => say(`\n${file ? `${plain(shortest(file))} changed` : 'Playing again'}`),
    askedAgain: (signal) => enter.pressed(signal),
    startYourself(role, kubeconfig, words) {
      const command = plain(shellLine(['env', ...words]));
      if (command !== lastCommand)
        say(
          `Start the ${role} with the kubeconfig ${plain(kubeconfig)}, unless it is running. nlc would run:\n  ${command}`,
        );
      lastCommand = command;
    },
    killYourself(role, signal) {
      lastCommand = undefined;
      say(`The scenario kills the ${role} here. Kill yours, then press Enter.`);
      return enter.pressed(signal);
    },
  };
}

export function dev(options: DevOptions): Promise<number> {
  const narrator = new Narrator();
  return develop(options, narrator.control(devListener(narrator))).finally(() => narrator.progress.stop());
}
