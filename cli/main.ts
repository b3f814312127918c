import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { messageOf, SetupError } from '../helpers/errors/setup-error.js';
import { maxShards } from '../helpers/history/saved-run.js';
import { suiteVersion } from '../helpers/system/package.js';
import { plainLines } from '../reports/terminal/text.js';
import { defaultNodes, type LabOptions, type ReportOptions, type RunOptions, type Shard } from './options.js';

const maxNodes = 5000;
const maxJobs = 32;

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most)
      throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
    return Number(text);
  };
}

function shard(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > count || count > maxShards)
    throw new InvalidArgumentError(`Give I/N, such as 2/4, with I from 1 to N and N at most ${maxShards}.`);
  return { index, count };
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const listed = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((item) => item.trim()),
];

function withLabOptions(command: Command): Command {
  return command
    .option('--only <id|suite>', 'judge only this requirement or suite (repeatable)', listed)
    .addOption(new Option('--cluster <kind>', 'where to run').choices(['local']).default('local'))
    .option('--nodes <n>', 'workers in the storm', wholeNumber(1, maxNodes), defaultNodes)
    .option('--seed <n>', 'repeat the choices of an earlier run', wholeNumber(0, 2 ** 32))
    .option('--jobs <n>', 'scenarios at a time, each on a control plane of its own', wholeNumber(1, maxJobs))
    .option('--assets <dir>', 'a folder with etcd and kube-apiserver')
    .option('--crds <dir>', 'real CRDs to use in place of the generated ones')
    .option('--out <dir>', 'where histories and reports go (default: a new folder in results/)');
}

const program = new Command('nlc')
  .description('Conformance suite for operators that update, drain, add and remove Kubernetes nodes')
  .version(suiteVersion)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

// Each command loads only what it needs.
const exitWith = (code: number): void => void (process.exitCode = code);

withLabOptions(
  program
    .command('run')
    .description('run the scenarios against a target, and judge it')
    .option('--target <file|name>', 'a target file, or a built-in target', 'reference')
    .option('--set <key=value>', "set one of the target's variables (repeatable)", repeated)
    .option('--defect <name>', 'switch on a bug in the reference (nlc list --defects)'),
)
  .addOption(
    new Option('--level <level>', 'which requirements count towards the exit code')
      .choices(['core', 'extended'])
      .default('core'),
  )
  .option(
    '--require <suite[:role]>',
    'refuse to run if one of these core requirements would be skipped (repeatable)',
    listed,
  )
  .option('--rerun-failed <dir>', 'judge only what failed or was inconclusive in a saved run')
  .option('--shard <i/n>', 'play one part of the scenarios, for nlc report to merge', shard)
  .option('--keep', 'leave the first scenario that fails running, until Ctrl-C')
  .action(async (options: RunOptions) => exitWith(await (await import('./commands/run.js')).run(options)));

program
  .command('list')
  .description('list the requirements')
  .option('--json', 'as JSON')
  .option('--defects', "list the reference's defects instead")
  .action(async (options: { json?: boolean; defects?: boolean }) => (await import('./commands/list.js')).list(options));

program
  .command('check')
  .description('verify a saved run offline: check its digests, and judge its histories again')
  .argument('<dir>', 'the folder that nlc run or nlc report wrote')
  .action(async (folder: string) => exitWith((await import('./commands/check.js')).check(folder)));

program
  .command('report')
  .description('merge saved runs, judge them again, and write the reports')
  .argument('[dirs...]', 'folders that nlc run or nlc report wrote', ['results/latest'])
  .option('--out <dir>', "where the reports go (default: a lone run's own folder, else a new one in results/)")
  .option('--against <dir>', 'list what changed since this earlier run')
  .action(async (folders: string[], options: ReportOptions) =>
    exitWith(await (await import('./commands/report.js')).report(folders, options)),
  );

withLabOptions(
  program.command('selftest').description('show that the reference passes, and that each of its defects is caught'),
).action(async (options: LabOptions) => exitWith(await (await import('./commands/selftest.js')).selftest(options)));

program
  .command('doctor')
  .description('show what is installed, what is missing, and how to get it')
  .option('--assets <dir>', 'a folder with etcd and kube-apiserver')
  .action(async (options: { assets?: string }) =>
    exitWith(await (await import('./commands/doctor.js')).doctor(options)),
  );

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const fromSystem = error instanceof Error && 'syscall' in error;
  if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? 0 : 2);
  else if (error instanceof SetupError || fromSystem) {
    console.error(`nlc: ${plainLines(messageOf(error))}`);
    exitWith(2);
  } else {
    // Never 1, which would blame the target.
    console.error('nlc broke. Please report this:', error);
    exitWith(3);
  }
}
// Workers and clusters end with this process. Its output is flushed first.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
