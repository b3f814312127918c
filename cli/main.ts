import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { type Role, roles } from '../helpers/history/events.js';
import { maxShards } from '../helpers/history/saved-run.js';
import { isOutOfSpace } from '../helpers/system/disk.js';
import { suiteVersion } from '../helpers/system/package.js';
import { isSetupTrouble, messageOf } from '../helpers/system/setup-error.js';
import { plainLines } from '../reports/terminal/text.js';
import type { OverlayOptions } from '../runner/clock/overlay.js';
import {
  defaultNodes,
  type DevOptions,
  type ExploreOptions,
  type LabOptions,
  type LiveOptions,
  maxClockRate,
  maxJobs,
  maxNodes,
  maxPods,
  type ObserveOptions,
  type ReportOptions,
  type RunOptions,
  type Shard,
  type SuiteOptions,
  type UpOptions,
} from '../runner/options.js';
import { durationMs, settleFloorMs } from '../targets/duration.js';
import type { ListOptions } from './commands/list.js';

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

function roleList(text: string, earlier: Role[] = []): Role[] {
  const role = roles.find((name) => name === text);
  if (!role) throw new InvalidArgumentError('Give controller, operator or windows.');
  return [...new Set([...earlier, role])];
}

function duration(text: string): number {
  if (!(durationMs(text) >= settleFloorMs && durationMs(text) < 2 ** 31))
    throw new InvalidArgumentError(`Give a duration from ${settleFloorMs}ms to 500h, such as 90s or 20m.`);
  return durationMs(text);
}

function withTargetOptions(command: Command): Command {
  return command
    .option('--target <file|name>', 'a target file, or a built-in target', 'reference')
    .option('--set <key=value>', "set one of the target's variables (repeatable)", repeated)
    .option('--defect <name>', 'switch on a bug in the reference (nlc list --defects)');
}

function withSuiteOption(command: Command): Command {
  return command.option(
    '--suite <file>',
    'a JavaScript or TypeScript module with a suite of your own (repeatable)',
    repeated,
  );
}

function withControlPlaneOptions(command: Command): Command {
  return command
    .option('--assets <dir>', 'a folder with etcd and kube-apiserver')
    .option('--crds <dir>', 'real CRDs to use in place of the generated ones');
}

function withKubeconfigOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'default: $KUBECONFIG, or ~/.kube/config')
    .option('--context <name>', 'default: the current one');
}

function withLiveOptions(command: Command): Command {
  return withKubeconfigOptions(command)
    .option('--settle <duration>', 'how long the installed implementation may take to react (default: 60s)', duration)
    .option('--progress <duration>', 'how long it, or the cloud, may go without progress (default: 35m)', duration);
}

function withLabOptions(command: Command, clusters: string[], out = 'a new folder in results/'): Command {
  return withControlPlaneOptions(command)
    .option('--only <name>', 'judge only this suite, profile, requirement or scenario (repeatable)', listed)
    .addOption(new Option('--cluster <kind>', 'where to run').choices(clusters).default('local'))
    .option('--kind-name <name>', 'use this kind cluster, and create it if there is none')
    .option('--kind-image <image>', "kind's node image")
    .option('--nodes <n>', 'workers in the storm', wholeNumber(1, maxNodes), defaultNodes)
    .option('--seed <n>', 'repeat the choices of an earlier run', wholeNumber(0, 2 ** 32))
    .option(
      '--jobs <n>',
      'scenarios at a time, each on a control plane of its own (default: as many as the machine has room for)',
      wholeNumber(1, maxJobs),
    )
    .option('--out <dir>', `where histories and reports go (default: ${out})`);
}

const clockRateOption = (): Option =>
  new Option(
    '--clock-rate <n>',
    "run the target's clock this many times faster; it must be built with nlc overlay",
  ).argParser(wholeNumber(1, maxClockRate));

const levelOption = (): Option =>
  new Option('--level <level>', 'which requirements count towards the exit code')
    .choices(['core', 'extended'])
    .default('core');

const program = new Command('nlc')
  .description('Conformance suite for operators that update, drain, add and remove Kubernetes nodes')
  .version(suiteVersion)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

// Each command loads only what it needs.
const exitWith = (code: number): void => void (process.exitCode = code);

program
  .command('init')
  .description('write a commented target file')
  .argument('[file]', 'where it goes', 'nlc.yaml')
  .option(
    '--manifests <path>',
    'take the roles from the Deployments and DaemonSets in this file or folder (repeatable)',
    repeated,
  )
  .option('--dialect', "for an operator that drains by annotations or objects of its own, and not OpenShift's")
  .action(async (file: string, options: { manifests?: string[]; dialect?: boolean }) =>
    (await import('./commands/init.js')).init(file, options),
  );

const run = withTargetOptions(program.command('run').description('run the scenarios against a target, and judge it'));
withLabOptions(withSuiteOption(run), ['local', 'kind', 'existing'])
  .addOption(levelOption())
  .addOption(clockRateOption())
  .option(
    '--require <suite[:role]>',
    'refuse to run if one of these core requirements would be skipped (repeatable)',
    listed,
  )
  .option('--rerun-failed <dir>', 'judge only what failed or was inconclusive in a saved run')
  .option('--shard <i/n>', 'play one part of the scenarios, for nlc report to merge', shard)
  .addOption(
    new Option('--schedule <file>', 'replay one schedule that nlc explore wrote').conflicts([
      'keep',
      'shard',
      'rerunFailed',
      'require',
    ]),
  )
  .option('--keep', 'leave the first scenario that fails running, until Ctrl-C');
withLiveOptions(run.optionsGroup('For --cluster existing:'))
  .option('--allow-disruption', 'consent to machines and a pool of its own')
  .option('--machine-set <name>', 'the set to clone (default: the plainest of ready Linux workers)')
  .option('--pod-image <image>', "for the test's pods (default: the daemon's)")
  .option('--proxy-url <url>', 'a working proxy to switch the cluster to (give two)', repeated)
  .option('--allow-proxy-change', 'consent to that: kube-apiserver rolls, and Windows nodes reboot')
  .option('--rotate-key <file>', 'a new Windows private key')
  .option('--allow-key-rotation', 'consent to that: every Windows Machine is replaced, for good')
  .option('--template-has-key', 'the Windows VM template holds the new public key, as vSphere needs')
  .action(async (options: RunOptions) => exitWith(await (await import('./commands/run.js')).run(options)));

const dev = program.command('dev').description('keep a cluster warm, and play again whenever the target changes');
withLabOptions(withSuiteOption(withTargetOptions(dev)), ['local', 'kind'], 'results/dev')
  .addOption(levelOption())
  .addOption(clockRateOption().conflicts('manual'))
  .option('--watch <path>', 'a further file or folder whose change begins a round (repeatable)', repeated)
  .option('--logs', "print the events and the target's logs as they come")
  .option('--manual <role>', 'start this role yourself, as under a debugger; no wait expires (repeatable)', roleList)
  .option('--no-deadlines', 'let no wait expire, so that a debugger can be attached')
  .option('--once', 'end after one round, with the exit code of nlc run')
  .action(async (options: DevOptions) => exitWith(await (await import('./commands/dev.js')).dev(options)));

withLabOptions(
  withSuiteOption(
    withTargetOptions(
      program.command('explore').description('search for races: disturb a workload once at each point'),
    ),
  ),
  ['local', 'kind'],
)
  .addOption(levelOption())
  .addOption(clockRateOption())
  .addOption(
    new Option('--budget <duration>', 'end the search after this long').argParser(duration).default(600_000, '10m'),
  )
  .option('--shard <i/n>', 'try one part of the schedules', shard)
  .option('--disturbances <n>', 'in each trial (default: 1)', wholeNumber(1, 2))
  .option('--bail', 'stop at the first confirmed finding')
  .action(async (options: ExploreOptions) => exitWith(await (await import('./commands/explore.js')).explore(options)));

withSuiteOption(program.command('list'))
  .description('list the requirements and the scenarios')
  .option('--scenarios', 'only the scenarios')
  .option('--json', 'as JSON')
  .option('--defects', "list the reference's defects instead")
  .action(async (options: ListOptions) => (await import('./commands/list.js')).list(options));

withSuiteOption(program.command('check'))
  .description('verify a saved run offline: check its digests, and judge its histories again')
  .argument('<dir>', 'the folder that nlc run or nlc report wrote')
  .action(async (folder: string, options: SuiteOptions) =>
    exitWith(await (await import('./commands/check.js')).check(folder, options)),
  );

withSuiteOption(program.command('report'))
  .description('merge saved runs, judge them again, and write the reports')
  .argument('[dirs...]', 'folders that nlc run or nlc report wrote', ['results/latest'])
  .option('--out <dir>', "where the reports go (default: a lone run's own folder, else a new one in results/)")
  .option('--against <dir>', 'list what changed since this earlier run')
  .addOption(
    new Option(
      '--matrix',
      'set the runs side by side, one implementation each (default --out: results/matrix)',
    ).conflicts('against'),
  )
  .action(async (folders: string[], options: ReportOptions) =>
    exitWith(await (await import('./commands/report.js')).report(folders, options)),
  );

withLabOptions(
  program.command('selftest').description('show that the reference passes, and that each of its defects is caught'),
  ['local', 'kind'],
)
  .option('--quick', 'play only a part of the scenarios in each of the other correct styles')
  .action(async (options: LabOptions) => exitWith(await (await import('./commands/selftest.js')).selftest(options)));

withControlPlaneOptions(
  withSuiteOption(
    withTargetOptions(program.command('up').description('keep a simulated cluster running with a target installed')),
  ),
)
  .option('--audit-log <file>', 'where the API server logs what is asked of it with the printed kubeconfig')
  .option(
    '--awkward',
    'add what real clusters have: odd MachineSets, a read-only account, restarts and dead connections',
  )
  .option('--out <dir>', 'where the new folder for its logs is made (default: results/)')
  .option('--pods <n>', 'add this many idle pods', wholeNumber(0, maxPods))
  .action(async (options: UpOptions) => exitWith(await (await import('./commands/up.js')).up(options)));

withKubeconfigOptions(
  program.command('observe').description('record a live cluster and judge it, without a single write'),
)
  .option('--target <file>', 'a target file with an identity and expected failures, and no roles')
  .option('--for <duration>', 'stop by itself after this long (default: at Ctrl-C)', duration)
  .option('--out <dir>', 'where histories and reports go (default: a new folder in results/)')
  .action(async (options: ObserveOptions) => exitWith(await (await import('./commands/observe.js')).observe(options)));

withLiveOptions(program.command('restore').description('undo what an interrupted run left on a live cluster')).action(
  async (options: LiveOptions) => exitWith(await (await import('./commands/restore.js')).restore(options)),
);

program
  .command('overlay')
  .description('write a file for go build -overlay that lets --clock-rate speed a program up, and print its path')
  .option('--go <program>', 'the go command that will build it', 'go')
  .option('--out <dir>', "where the overlay goes (default: nlc's cache)")
  .action(async (options: OverlayOptions) => (await import('./commands/overlay.js')).overlay(options));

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
  if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? 0 : 2);
  else if (isSetupTrouble(error)) {
    const remedy = isOutOfSpace(error) ? '. The disk is full: free some space, or name another folder with --out.' : '';
    console.error(`nlc: ${plainLines(messageOf(error))}${remedy}`);
    exitWith(2);
  } else {
    // Never 1, which would blame the target.
    console.error('nlc broke. Please report this:', error);
    exitWith(3);
  }
}
// What a command has left running ends with this process. Its output is flushed first.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
