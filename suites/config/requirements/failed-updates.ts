import type { Change, History } from '../../../helpers/history/history.js';
import { type PlacedHostEvent, placedHostEvents } from '../../../helpers/openshift/hosts.js';
import { isDegraded } from '../../../helpers/openshift/pools.js';
import { configChanges } from './sequences.js';

/** An update in which a command fails for as long as the bad MachineConfig is there. */
export interface FailedUpdate {
  node: string;
  /** The change that brought the bad MachineConfig. */
  cause: Change<'MachineConfig'>;
  failure: PlacedHostEvent;
  revert: Change<'MachineConfig'> | undefined;
  /** The version of the revert. */
  until: number;
  /** The node's changes from the first failure to the revert. */
  steps: Change<'Node'>[];
  degraded: Change<'Node'> | undefined;
  /** The scenario stood still after that, and before the revert. */
  watched: boolean;
}

export function failedUpdatesIn(history: History): FailedUpdate[] {
  const failures = placedHostEvents(history, ({ what, injected }) => what === 'command' && injected === true);
  return failures
    .filter((failure) => failure === failures.find(({ node }) => node === failure.node))
    .flatMap((failure) => {
      const { node } = failure;
      const cause = configChanges(history).findLast(({ rv }) => rv <= failure.rv);
      const revert = configChanges(history).find(({ rv }) => rv > failure.rv);
      const until = revert?.rv ?? Infinity;
      const steps = history.changesOf('Node', node).filter(({ rv }) => rv > failure.rv && rv < until);
      const degraded = steps.find(({ after }) => after && isDegraded(after));
      const watched = history.of('settled').some(({ since, rv }) => since >= (degraded?.rv ?? Infinity) && rv < until);
      return cause ? { node, cause, failure, revert, until, steps, degraded, watched } : [];
    });
}
