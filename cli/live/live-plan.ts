import { type Header, type Level, newHeader, roles, type Timing } from '../../helpers/history/events.js';
import { type Plan, planOpening } from '../../helpers/history/saved-run.js';
import type { Survey } from '../../helpers/live/survey.js';
import { requirements } from '../../suites/catalogue.js';
import type { LiveOptions } from '../options.js';

/** Real machines take minutes to boot, and upstream allows a Windows node 35. */
export const liveTiming = ({ settle = 60_000, progress = 35 * 60_000 }: LiveOptions): Timing => ({
  settleMs: settle,
  progressMs: progress,
});

export function livePlan(
  cluster: Survey,
  entry: (id: string) => Plan['requirements'][string],
  again: string[],
  level: Level = 'core',
  only: string[] = [],
): Plan {
  const version = cluster.clusterVersion?.status?.desired?.version;
  const identity = {
    project: 'machine-config-operator',
    ...(version && { version }),
    ...(cluster.commit && { commit: cluster.commit }),
  };
  return {
    ...planOpening(),
    cluster: 'existing',
    again,
    target: {
      name: `the installed implementation${version ? ` ${version}` : ''}`,
      identity,
      roles: [...roles],
      digests: {},
      expectedFailures: {},
    },
    level,
    named: only.filter((name) => name.includes('/')),
    requirements: Object.fromEntries(requirements.map(({ id }) => [id, entry(id)])),
  };
}

export function liveHeader(scenario: Header['scenario'], { seed }: Plan, cluster: Survey, timing: Timing): Header {
  return newHeader(
    {
      scenario,
      seed,
      cluster: { kind: 'existing', version: cluster.kubernetesVersion },
      roles: Object.fromEntries(roles.map((role) => [role, { playedBy: 'target' }])),
      timing,
    },
    cluster.nodes.length,
  );
}
