import { z } from 'zod';
import { levels } from '../helpers/history/events.js';
import { maxShards } from '../helpers/history/saved-run.js';
import { SetupError } from '../helpers/system/setup-error.js';
import type { RunListener, RunResult } from './listener.js';
import { maxClockRate, maxJobs, maxNodes, runDefaults, type RunOptions } from './options.js';

/** The flags of `nlc run` in camel case, with durations in milliseconds. */
export interface RunRequest extends Partial<RunOptions> {
  /** Ends the run early, as Ctrl-C does. What had run is still reported. */
  signal?: AbortSignal;
  listener?: RunListener;
}

const [text, list, flag, ms] = [z.string(), z.array(z.string()), z.boolean(), z.number().positive()];
const fields: Record<keyof RunOptions, z.ZodType> = {
  ...{ target: text, set: list, defect: text, suite: list, only: list, require: list, level: z.enum(levels) },
  ...{ cluster: z.enum(['local', 'kind', 'existing']), kindName: text, kindImage: text, assets: text, crds: text },
  ...{ nodes: z.int().min(1).max(maxNodes), jobs: z.int().min(1).max(maxJobs), seed: z.int().min(0), out: text },
  ...{ rerunFailed: text, schedule: text, keep: flag, kubeconfig: text, context: text, settle: ms, progress: ms },
  ...{ allowDisruption: flag, machineSet: text, podImage: text, proxyUrl: list, allowProxyChange: flag },
  ...{ rotateKey: text, allowKeyRotation: flag, templateHasKey: flag, clockRate: z.int().min(1).max(maxClockRate) },
  shard: z
    .object({ index: z.int().min(1), count: z.int().max(maxShards) })
    .refine(({ index, count }) => index <= count, 'the index is beyond the count'),
};

/** Does what `nlc run` does, and leaves nothing running. It rejects with a `SetupError` where that exits with 2. */
export async function run({
  signal = new AbortController().signal,
  listener = {},
  ...given
}: RunRequest = {}): Promise<RunResult> {
  const { error } = z.strictObject(fields).partial().safeParse(given);
  if (error) throw new SetupError(`The options of run() are wrong:\n${z.prettifyError(error)}`);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  // A suite file imports this module too, and must not pay for the runner.
  const [{ runAnywhere }, { releaseOutFolder }] = await Promise.all([
    import('./run.js'),
    import('./results/folder.js'),
  ]);
  const result = await runAnywhere({ ...runDefaults, ...stated }, { signal, listener });
  releaseOutFolder(result.folder);
  return result;
}
