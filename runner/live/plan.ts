import { liveNeeds } from '../../clusters/existing/provider.js';
import type { Overview, Survey } from '../../clusters/existing/survey.js';
import { type Header, newHeader, roles, type Timing } from '../../helpers/history/events.js';
import { needsLab, type Plan, plannedScenarios } from '../../helpers/history/saved-run.js';
import type { Consent, LiveNeed, Requirement } from '../../helpers/verdicts/requirement.js';
import type { LiveScenario } from '../../helpers/world/scenario.js';
import { type Catalogue, judging } from '../catalogue.js';
import type { LiveOptions, RunOptions } from '../options.js';
import { newPlan, type PlanEntry, suiteFlags, unmetNeed } from '../plan.js';
import { targetFlags } from './target.js';

/** Real machines take minutes to boot, and upstream allows a Windows node 35. */
export const liveTiming = ({ settle = 60_000, progress = 35 * 60_000 }: LiveOptions): Timing => ({
  settleMs: settle,
  progressMs: progress,
});

const asksFor: Record<Consent, string> = { proxy: 'it needs --proxy-url twice', key: 'it needs --rotate-key' };

/** Why a cluster does not meet the need, if it does not. */
const whyNot: Record<LiveNeed, (cluster: Survey) => string | false | undefined> = {
  'no-proxy': ({ proxy }) =>
    (proxy?.spec.httpProxy ?? proxy?.spec.httpsProxy) && "the cluster's own proxy is never removed",
  'controller-pod': ({ seesControllerPod }) => !seesControllerPod && "the controller's pod is not to be seen",
  'admission-policy': ({ servesAdmissionPolicies }) =>
    !servesAdmissionPolicies && 'the cluster serves no ValidatingAdmissionPolicy to refuse a write with',
  'windows-set-of-two': ({ machineSets, windowsMachines }) =>
    !machineSets.some(
      ({ metadata }) =>
        windowsMachines.filter((machine) => machine.metadata.ownerReferences?.[0]?.uid === metadata.uid).length > 1,
    ) && 'no Windows set has two Machines',
};

export const inLabOnly = (watched: boolean): PlanEntry => ({
  scenarios: [],
  skipped: needsLab,
  needsLab: true,
  watched,
});

/** `offered` holds the consents whose input the user gave. */
export function liveEntry(
  { liveScenarios }: Catalogue,
  { id, live = {} }: Requirement,
  offered: Set<Consent>,
  cluster: Survey,
): PlanEntry {
  const own = judging(liveScenarios, id);
  if (own.length === 0)
    return inLabOnly(live.watched === true || (live.watched !== undefined && offered.has(live.watched)));
  const scenarios = own.map((scenario) => scenario.id);
  const [withheld] = own.flatMap(({ consent }) => (consent && !offered.has(consent) ? [consent] : []));
  if (withheld) return { scenarios, skipped: asksFor[withheld] };
  const lack = unmetNeed(own, liveNeeds) ?? (live.needs && whyNot[live.needs](cluster));
  return lack ? { scenarios, skipped: `${lack}, so ${needsLab}`, needsLab: true } : { scenarios };
}

export function livePlan(
  catalogue: Catalogue,
  options: Partial<RunOptions>,
  target: Plan['target'],
  context: string,
  entry: (requirement: Requirement) => PlanEntry,
): Plan {
  return newPlan(catalogue, options, {
    cluster: 'existing',
    target,
    again: () => [
      '--cluster',
      'existing',
      '--context',
      context,
      ...targetFlags(options.target),
      ...suiteFlags(options),
    ],
    entry,
    nothingRuns: (reasons) => `Nothing that is selected can run on this cluster: ${reasons}.`,
  });
}

/** The key goes before the proxy, whose change reboots the Windows nodes. */
const turns = ['first', undefined, 'key', 'proxy', 'last'];

const turnOf = ({ turn, consent }: LiveScenario): number => turns.indexOf(turn ?? consent);

export const inTurn = (scenarios: LiveScenario[]): LiveScenario[] =>
  scenarios.toSorted((a, b) => turnOf(a) - turnOf(b));

export const liveScenariosToRun = ({ liveScenarios }: Catalogue, plan: Plan): LiveScenario[] =>
  inTurn(liveScenarios.filter(({ id }) => plannedScenarios(plan).includes(id)));

export function liveHeader(scenario: Header['scenario'], { seed }: Plan, cluster: Overview, timing: Timing): Header {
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
