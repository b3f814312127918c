// Which runs may be judged as one.
import { append } from '../helpers/history/history.js';
import { furtherFile, planFile, type SavedRun } from '../helpers/history/saved-run.js';
import { SetupError } from '../helpers/system/setup-error.js';
import { isLive } from '../helpers/verdicts/judge.js';

const identifying = ['organization', 'project', 'version', 'defect'];

function implementationDifference(a: SavedRun, b: SavedRun): string | undefined {
  const [one, other] = [a.plan.target, b.plan.target];
  if (one.dialect !== other.dialect)
    return `their dialects are ${one.dialect ?? "OpenShift's"} and ${other.dialect ?? "OpenShift's"}`;
  const commits = [one.identity.commit ?? '', other.identity.commit ?? ''].sort();
  if ((isLive(a) || isLive(b)) && commits[0])
    return commits[1]?.startsWith(commits[0]) ? undefined : `identity.commit is ${commits.join(' and ')}`;
  const field = identifying.find((name) => one.identity[name] !== other.identity[name]);
  if (field)
    return `identity.${field} is ${one.identity[field] ?? 'not set'} and ${other.identity[field] ?? 'not set'}`;
  // What is installed on a live cluster has no digest here, so only the stated version ties it to another run.
  if (isLive(a) || isLive(b))
    return one.identity.version
      ? undefined
      : 'a live run merges only when identity.version names the source commit, or both have identity.commit';
  if (one.name !== other.name) return `the targets are ${one.name} and ${other.name}`;
  const shared = [furtherFile, ...one.roles.filter((role) => other.roles.includes(role))];
  const program = Object.keys({ ...one.digests, ...other.digests }).find(
    (name) => shared.includes(name.split(':')[0] ?? '') && one.digests[name] !== other.digests[name],
  );
  return program && `the digests of ${program} differ`;
}

function assertCompatible(a: SavedRun, b: SavedRun): void {
  const both = `${a.folder} and ${b.folder}`;
  if (a.digests[planFile] === b.digests[planFile]) throw new SetupError(`${both} hold the same run. Name it once.`);
  if (a.plan.suiteVersion !== b.plan.suiteVersion)
    throw new SetupError(
      `${both} were made by nlc ${a.plan.suiteVersion} and ${b.plan.suiteVersion}. Run both with one version.`,
    );
  const difference = implementationDifference(a, b);
  if (difference)
    throw new SetupError(
      `${both} are not runs of one implementation: ${difference}. Merge runs of one build, or compare them with --against or --matrix.`,
    );
}

function assertAllShards(runs: readonly SavedRun[]): void {
  const sets = new Map<string, SavedRun[]>();
  for (const run of runs) {
    const { shard, cluster, requirements } = run.plan;
    if (shard) append(sets, JSON.stringify([shard.count, cluster, requirements]), run);
  }
  for (const shards of sets.values()) {
    const count = shards[0]?.plan.shard?.count ?? 0;
    const missing = Array.from({ length: count }, (_, position) => position + 1)
      .filter((index) => !shards.some(({ plan }) => plan.shard?.index === index))
      .map((index) => `${index}/${count}`);
    if (missing.length === 0) continue;
    throw new SetupError(
      `${missing.length === 1 ? `Shard ${missing[0]} is` : `Shards ${missing.join(', ')} are`} missing beside ${shards.map(({ folder }) => folder).join(', ')}. Name every shard's folder. All must have run with the same selection and roles.`,
    );
  }
}

export function assertMergeable(runs: readonly SavedRun[]): void {
  runs.forEach((run, index) => runs.slice(0, index).forEach((earlier) => assertCompatible(earlier, run)));
  assertAllShards(runs);
}
