import type { Change, History } from '../../../helpers/history/history.js';
import { hostChanges, type PlacedHostEvent } from '../../../helpers/openshift/hosts.js';
import { isTargeting } from '../../../helpers/openshift/pools.js';

/** One node's way from being sent to a config until it is sent to the next. */
export interface Update {
  node: string;
  config: string;
  targeting: Change<'Node'>;
  steps: Change<'Node'>[];
  /** The change that made the config the current one. */
  arrival: Change<'Node'> | undefined;
  hostChanges: PlacedHostEvent[];
  reboots: PlacedHostEvent[];
  /** The version at which the next update starts. */
  until: number;
}

export function updatesIn(history: History): Update[] {
  const targetings = history.changesOf('Node').filter(isTargeting);
  return targetings.map((targeting) => {
    const { key: node, rv: since } = targeting;
    const config = targeting.after?.desiredConfig ?? '';
    const until = targetings.find(({ key, rv }) => key === node && rv > since)?.rv ?? Infinity;
    const steps = history.changesOf('Node', node).filter(({ rv }) => rv > since && rv < until);
    const changes = hostChanges(history).filter(
      (event) => event.node === node && (event.since ?? event.rv) >= since && event.rv < until,
    );
    const arrival = steps.find(({ after }) => after?.currentConfig === config);
    return {
      node,
      config,
      targeting,
      steps,
      arrival,
      hostChanges: changes,
      reboots: changes.filter(({ effect }) => effect === 'reboot'),
      until,
    };
  });
}
