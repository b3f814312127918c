import { placedHostEvents } from '../../../helpers/openshift/hosts.js';
import { forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { delivered } from './deliveries.js';
import { configChanges } from './sequences.js';

export const updatesAnyHost = requirement({
  id: 'config/updates-any-host',
  since: 2,
  level: 'extended',
  role: 'daemon',
  kind: 'liveness',
  promise: 'A RHEL host is updated too, and so is one that already has a part of the change.',
  bug: 'https://issues.redhat.com/browse/OCPBUGS-56446',
  check: (history) =>
    forEvery(
      'unusual host',
      placedHostEvents(history, ({ os, edited }) => os === 'rhel' || edited === 'deployment'),
      ({ node, rv }) => {
        const change = configChanges(history).find((one) => one.rv > rv);
        return change ? delivered(history, node, change.rv) : inconclusive(`no change was asked of ${node}`);
      },
    ),
});
