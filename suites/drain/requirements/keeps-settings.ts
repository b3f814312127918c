import { factName, kindOf } from '../../../helpers/dialect/facts.js';
import { type Change, type History, isKind, madeBy } from '../../../helpers/history/history.js';
import type { StoredDialect } from '../../../helpers/history/dialect.js';
import { changedFacts } from '../../../helpers/history/narrate.js';
import { nodeRoleLabel } from '../../../helpers/openshift/names.js';
import { poolOf } from '../../../helpers/openshift/pools.js';
import { fail, inconclusive, type Outcome, pass, requirement } from '../../../helpers/verdicts/requirement.js';
import { admissions } from './episodes.js';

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

function judgeDialect(history: History, dialect: StoredDialect): Outcome {
  const limit = dialect.limit?.nodes;
  const edit =
    typeof limit === 'object' &&
    history
      .changesOf(kindOf(dialect, limit.of))
      .find(
        (change) =>
          madeBy(change, 'controller') && change.before?.[factName(limit)] !== change.after?.[factName(limit)],
      );
  if (edit)
    return fail(`the controller changed ${factName(limit)} of ${edit.key}`, {
      event: edit.event,
      note: "this is the administrator's",
    });
  return admissions(history).length > 0
    ? pass('the settings were the same after the drains')
    : inconclusive('no node was admitted');
}

export const keepsSettings = requirement({
  id: 'drain/keeps-settings',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  since: 2,
  promise:
    "It changes nothing that the administrator owns, such as a pool's maxUnavailable, a MachineConfig or a node's labels.",
  inDialects: [],
  check(history) {
    for (const change of history.changes) {
      const done = harm(history, change);
      if (done) return fail(`the controller ${done}`, { event: change.event, note: "this is the administrator's" });
    }
    if (history.header.dialect) return judgeDialect(history, history.header.dialect);
    const setting = history.changesOf('MachineConfigPool').find(({ after }) => after?.maxUnavailable !== undefined);
    return setting && admissions(history).some(({ rv }) => rv > setting.rv)
      ? pass('the settings were the same after a rollout')
      : inconclusive('no rollout followed a setting of maxUnavailable');
  },
});
