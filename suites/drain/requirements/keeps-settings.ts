import { type Change, type History, isKind, madeBy } from '../../../helpers/history/history.js';
import { changedFacts } from '../../../helpers/history/narrate.js';
import { nodeRoleLabel } from '../../../helpers/openshift/names.js';
import { isTargeting, poolOf } from '../../../helpers/openshift/pools.js';
import { fail, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';

/** The facts that are the administrator's, on any object that the controller did not create. */
const settings: Partial<Record<Change['kind'], readonly string[] | 'all'>> = {
  MachineConfigPool: ['paused', 'maxUnavailable', 'nodeSelector', 'configSelector'],
  MachineConfig: 'all',
  PodDisruptionBudget: ['selector'],
  MachineSet: ['replicas'],
  Proxy: 'all',
  ControllerConfig: 'all',
  Node: [],
  Machine: [],
};

/** A controller may add labels of its own, and OpenShift's decides whether a master is a worker too. */
function takenLabel(history: History, { before, after, rv }: Change<'Node'>): string | undefined {
  if (!before || !after || JSON.stringify(before.labels) === JSON.stringify(after.labels)) return undefined;
  const pools = history.at(rv).all('MachineConfigPool');
  if (poolOf(before, pools) !== poolOf(after, pools)) return 'the pool';
  const isMaster = nodeRoleLabel('master') in before.labels;
  return Object.entries(before.labels)
    .filter(([name, value]) => after.labels[name] !== value && !(isMaster && name === nodeRoleLabel('worker')))
    .map(([name]) => `the label ${name}`)[0];
}

function setByController(history: History, { key, rv }: Change<'Node'>, what: string): boolean {
  const setting = history
    .changesOf('Node', key)
    .findLast(
      (step) =>
        step.rv < rv &&
        changedFacts(step.before?.labels, step.after?.labels).some(([name]) => what === `the label ${name}`),
    );
  return setting !== undefined && madeBy(setting, 'controller');
}

/** What the change did to something of the administrator's. */
function harm(history: History, change: Change): string | undefined {
  const { kind, key, rv, before, after } = change;
  const owned = settings[kind];
  if (!owned || !before || !madeBy(change, 'controller')) return undefined;
  const creation = history.changesOf(kind, key).findLast((step) => step.rv < rv && !step.before);
  if (!creation?.cause?.harness) return undefined;
  if (!after) return `deleted ${kind} ${key}`;
  if (isKind(change, 'Node')) {
    const what = takenLabel(history, change);
    return what && !setByController(history, change, what) ? `changed ${what} of ${key}` : undefined;
  }
  const writesDefault = (name: string, value: unknown): boolean =>
    name === 'maxUnavailable' && value === 1 && !(name in before);
  return changedFacts(before, after)
    .filter(([name, value]) => (owned === 'all' || owned.includes(name)) && !writesDefault(name, value))
    .map(([name]) => `changed ${name} of ${kind} ${key}`)[0];
}

export const keepsSettings = requirement({
  id: 'drain/keeps-settings',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  since: 2,
  promise:
    "It changes nothing that the administrator owns, such as a pool's maxUnavailable, a MachineConfig or a node's labels.",
  check(history) {
    for (const change of history.changes) {
      const done = harm(history, change);
      if (done) return fail(`the controller ${done}`, { event: change.event, note: "this is the administrator's" });
    }
    const setting = history.changesOf('MachineConfigPool').find(({ after }) => after?.maxUnavailable !== undefined);
    return setting && history.changesOf('Node').some((change) => change.rv > setting.rv && isTargeting(change))
      ? pass('the settings were the same after a rollout')
      : inconclusive('no rollout followed a setting of maxUnavailable');
  },
});
