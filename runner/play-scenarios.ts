import { setMaxListeners } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type Plan, scenarioFolder } from '../helpers/history/saved-run.js';
import type { Finding } from '../helpers/verdicts/finding.js';
import { asPlanned } from '../helpers/verdicts/judge.js';
import { lastLines } from '../reports/logs.js';
import type { Catalogue } from './catalogue.js';
import { playConfirming } from './clock/confirm.js';
import type { JobResult, TargetRun } from './jobs/job.js';
import type { RunListener } from './listener.js';
import { judgedIn, scenariosToRun } from './plan.js';
import type { WorkerPool } from './pool/pool.js';
import type { Watching } from './pool/worker.js';

/** With the end of its log as it is now, and the way to it from here. */
function withLogEnd(failure: Finding, { folder }: TargetRun): Finding {
  const path = join(scenarioFolder(folder, failure.scenario), failure.log ?? '');
  if (!failure.log || !existsSync(path)) return failure;
  const near = relative('.', path);
  return { ...failure, logEnd: { path: near.startsWith('..') ? path : near, lines: lastLines(readFileSync(path)) } };
}

export interface Playing extends Pick<Watching, 'signal' | 'session'> {
  /** Called after each scenario. */
  ended?(): void;
}

/** The results are in the order of `scenariosToRun`. A scenario that is kept calls the others off. */
export function playScenarios(
  pool: WorkerPool,
  run: TargetRun,
  catalogue: Catalogue,
  plan: Plan,
  listener: RunListener,
  playing: Playing,
): Promise<(JobResult | undefined)[]> {
  const others = new AbortController();
  const signal = AbortSignal.any([others.signal, playing.signal ?? others.signal]);
  setMaxListeners(0, signal);
  const selected = judgedIn(catalogue, plan).map(({ id }) => id);
  const play = async (id: string): Promise<JobResult | undefined> => {
    const result = await playConfirming(
      pool,
      { type: 'scenario', id, run, selected },
      {
        signal,
        session: playing.session,
        started: () => listener.started?.(id),
        waiting: (goal) => listener.waiting?.(id, goal),
        failed: (failure) => listener.failed?.(withLogEnd(asPlanned(failure, plan), run)),
      },
    );
    if (result ?? !signal.aborted) listener.finished?.(id, result?.findings);
    if (result?.kept) others.abort();
    playing.ended?.();
    return result;
  };
  const results = scenariosToRun(catalogue, plan).map(({ id }) => play(id));
  // A mistake in the set-up would meet the others too.
  return Promise.all(results).catch(async (error: unknown) => {
    others.abort();
    await Promise.allSettled(results);
    throw error;
  });
}
