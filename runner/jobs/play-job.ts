import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { factsOf } from '../../helpers/dialect/facts.js';
import type { ScenarioEnv } from '../../helpers/harness/env.js';
import type { Listener } from '../../helpers/harness/play.js';
import type { Role } from '../../helpers/history/events.js';
import { scenarioFolder } from '../../helpers/history/saved-run.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { atClockRate } from '../../targets/clock-rate.js';
import { rolesFor } from '../../targets/launcher.js';
import type { Catalogue } from '../catalogue.js';
import { tryFirstStart } from './first-start.js';
import type { SessionHooks } from './instrument.js';
import type { Job, JobResult, Place } from './job.js';
import { runScenario } from './scenario.js';
import { runTrial } from './trial.js';

export interface JobListener extends Listener, SessionHooks {
  /** The scenario has failed and is to be kept. It runs until this resolves. */
  onKept(result: JobResult): Promise<unknown>;
}

/** Plays any job, in this process. */
export async function playJob(job: Job, place: Place, catalogue: Catalogue, listener: JobListener): Promise<JobResult> {
  const { standIn, seed, nodes, keep, debugging, clockRate } = job.run;
  const { failedFaster } = job;
  const target = atClockRate(job.run.target, clockRate);
  const { cluster, certificate } = place;
  const scratch = new Scratch(place.scratch);
  const envFor = (role: Role, folder: string): ScenarioEnv => {
    const roles = rolesFor(role, target, standIn);
    const { dialect } = target;
    const facts = [...catalogue.facts, ...(dialect ? factsOf(dialect.stored).values() : [])];
    return { cluster, roles, scratch, certificate, folder, seed, nodes, facts, dialect, clockRate, failedFaster };
  };
  if (job.type === 'first-start')
    return { findings: [], clean: await tryFirstStart(job.role, envFor(job.role, scratch.folder('first-start'))) };

  const selected = catalogue.requirements.filter(({ id }) => job.selected.includes(id));
  const folder = scenarioFolder(job.run.folder, job.id);
  if (job.type === 'schedule') {
    const workload = catalogue.workloads.find(({ name }) => name === job.schedule.workload);
    if (!workload) throw new Error(`unknown workload ${job.schedule.workload}`);
    const env = envFor(job.schedule.role, folder);
    const { findings, clean, steps, missed } = await runTrial({ ...job, workload }, env, selected, listener);
    return { findings, clean, trial: { steps, missed } };
  }

  const scenario = catalogue.scenarios.find(({ id }) => id === job.id);
  if (!scenario) throw new Error(`unknown scenario ${job.id}`);
  const { findings, clean } = await runScenario(scenario, envFor(scenario.role, folder), selected, {
    ...listener,
    session: debugging && { ...debugging, onStream: listener.onStream, manual: listener.manual },
    async onJudged({ findings }) {
      if (!keep || !findings.some(({ verdict }) => verdict === 'fail')) return;
      const kept = join(scratch.folder('kept'), 'kubeconfig');
      writeFileSync(kept, cluster.kubeconfig);
      await listener.onKept({ findings, clean: false, kept });
    },
  });
  return { findings, clean };
}
