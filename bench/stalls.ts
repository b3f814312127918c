// npm run stalls -- [MOMENTS] [SEED]
// Stops nlc, etcd or everything for ten seconds at seeded moments of a scenario. No verdict may be wrong for it.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import pMap from 'p-map';
import { historyFile, plannedScenarios, readPlan, scenarioFolder } from '../helpers/history/saved-run.js';
import { packageRoot } from '../helpers/system/package.js';
import { Scratch } from '../helpers/system/scratch.js';
import { isHarness, type Member, processTree } from './support/process-tree.js';

interface Subject {
  requirement: string;
  defect?: string;
}

// Two defects show only when nothing happens for `settle`, and one only when a wait expires.
const subjects: Subject[] = [
  { requirement: 'drain/survives-restart' },
  { requirement: 'windows/deletes-only-for-cause', defect: 'rotate-on-unreadable-key' },
  { requirement: 'proxy/paused-holds', defect: 'ignore-pause' },
  { requirement: 'scale/removal-frees-slot', defect: 'ignore-node-deletion' },
];
const victims: Record<string, (member: Member) => boolean> = {
  nlc: isHarness,
  etcd: ({ command }) => /\/etcd --/.test(command),
  everything: () => true,
};
const stallMs = 10_000;
const [moments = 20, seed = 1] = process.argv.slice(2).map(Number);
const scratch = Scratch.create();
// An exit resumes what is stopped, and a signal would not.
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => process.exit(3));

function eventsIn(out: string): number {
  if (!existsSync(join(out, 'scenarios'))) return 0;
  const files = plannedScenarios(readPlan(out)).map((id) => join(scenarioFolder(out, id), historyFile));
  return files.filter(existsSync).reduce((sum, file) => sum + readFileSync(file, 'utf8').split('\n').length, 0);
}

function signal(members: Member[], name: NodeJS.Signals): void {
  for (const { pid } of members) {
    try {
      process.kill(pid, name);
    } catch {
      // It has ended meanwhile.
    }
  }
}

/** The stall comes once the histories hold that many events. `stalled` is false if they never did. */
async function play(
  { requirement, defect }: Subject,
  stall?: { victim: string; events: number },
): Promise<{ verdict: string; reason: string; events: number; stalled: boolean }> {
  const out = scratch.folder('run');
  const flags = [
    `--only=${requirement}`,
    '--jobs=1',
    `--seed=${seed}`,
    `--out=${out}`,
    ...(defect ? [`--defect=${defect}`] : []),
  ];
  const run = execa(process.execPath, [join(packageRoot, 'bin/nlc.js'), 'run', ...flags], { reject: false });
  while (stall && run.exitCode === null && eventsIn(out) < stall.events) await sleep(10);
  const members = stall && run.exitCode === null ? processTree(run.pid ?? 0).filter(victims[stall.victim]) : [];
  const resume = (): void => signal(members, 'SIGCONT');
  process.on('exit', resume);
  signal(members, 'SIGSTOP');
  if (members.length > 0) await sleep(stallMs);
  resume();
  process.off('exit', resume);
  await run;
  const { requirements } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
  const { verdict, reason } = requirements.find(({ id }) => id === requirement);
  return { verdict, reason, events: eventsIn(out), stalled: members.length > 0 };
}

const fraction = (name: string): number =>
  createHash('sha256').update(`${seed} ${name}`).digest().readUInt32BE() / 2 ** 32;

let wrong = 0;
for (const subject of subjects) {
  const name = subject.defect ?? 'the reference';
  const right = subject.defect ? 'fail' : 'pass';
  const { events } = await play(subject);
  const stalls = Array.from({ length: moments }, (_, index) => ({
    victim: Object.keys(victims)[index % 3],
    events: Math.ceil(fraction(`${name} ${index}`) * events * 0.9),
  }));
  // The runs mostly wait.
  const results = await pMap(stalls, async (stall) => ({ ...stall, result: await play(subject, stall) }), {
    concurrency: 2,
  });
  const count = (verdict: string): number => results.filter(({ result }) => result.verdict === verdict).length;
  const own = moments - count(right) - count('inconclusive');
  const stalled = results.filter(({ result }) => result.stalled).length;
  console.log(
    `${name}: ${stalled} stalls, ${count(right)} ${right}, ${count('inconclusive')} inconclusive, ${own} wrong`,
  );
  for (const { victim, events: at, result } of results.filter(({ result }) => result.verdict !== right))
    console.log(`  ${victim} at event ${at}: ${result.verdict}, ${result.reason}`);
  wrong += own;
}
process.exit(wrong > 0 ? 1 : 0);
