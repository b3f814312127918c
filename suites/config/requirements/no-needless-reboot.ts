import type { Change, History } from '../../../helpers/history/history.js';
import { firstBoots, hostChanges } from '../../../helpers/openshift/hosts.js';
import {
  fail,
  forEvery,
  inClause,
  inconclusive,
  type Outcome,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { delivered } from './deliveries.js';
import { configChanges } from './sequences.js';

function isOfKeysAlone({ before, after }: Change<'MachineConfig'>): boolean {
  return [before, after].every(
    (config) =>
      !config ||
      (config.keys?.length &&
        !config.image &&
        config.kernelArguments.length === 0 &&
        Object.keys({ ...config.files, ...config.units }).length === 0),
  );
}

function judge(history: History, node: string, change: Change<'MachineConfig'>): Outcome {
  const drain = history
    .changesOf('Node', node)
    .find(
      ({ rv, before, after }) =>
        rv > change.rv && after?.desiredDrain?.startsWith('drain-') && after.desiredDrain !== before?.desiredDrain,
    );
  if (drain) return inClause('drain', fail(`a change of SSH keys drained ${node}`, change.event, drain.event));
  const reboot = hostChanges(history).find(
    (event) => event.node === node && event.effect === 'reboot' && event.rv >= change.rv,
  );
  if (reboot) return inClause('reboot', fail(`a change of SSH keys rebooted ${node}`, change.event, reboot));
  const outcome = delivered(history, node, change.rv);
  const watched = history.of('settled').some(({ since }) => since > change.rv);
  return outcome.verdict === 'pass' && !watched ? inconclusive(`${node} was not watched after the change`) : outcome;
}

export const noNeedlessReboot = requirement({
  id: 'config/no-needless-reboot',
  since: 2,
  level: 'extended',
  role: 'daemon',
  kind: 'liveness',
  promise: 'A change of SSH keys alone costs no drain and no reboot.',
  bug: 'https://github.com/openshift/machine-config-operator/issues/2481',
  check: (history) =>
    forEvery('host', firstBoots(history), ({ node, rv }) => {
      const changes = configChanges(history).filter((change) => change.rv > rv);
      return changes[0] && changes.every(isOfKeysAlone)
        ? judge(history, node, changes[0])
        : inconclusive('no change was of SSH keys alone');
    }),
});
