import type { Command } from 'commander';
import type { SuiteOptions } from '../options.js';
import { suitesVariable } from './variable.js';

/** Gives a command `--suite`. The catalogue holds those suites by the time that its action runs. */
export function withSuiteOption(command: Command): Command {
  return command
    .option(
      '--suite <file>',
      'a JavaScript module with requirements and scenarios of your own (repeatable)',
      (file: string, earlier: string[] = []) => [...earlier, file],
    )
    .hook('preAction', async () => {
      const { suite } = command.opts<SuiteOptions>();
      delete process.env[suitesVariable];
      if (suite) await (await import('./load.js')).loadSuites(suite);
    });
}
