import type { EventOf } from '../../../helpers/history/events.js';
import type { Facts } from '../../../helpers/history/facts.js';
import type { History } from '../../../helpers/history/history.js';
import { allCommandsKnown, hostsShortfall, placedHostEvents } from '../../../helpers/openshift/hosts.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import {
  allOf,
  fail,
  forEvery,
  inconclusive,
  type Outcome,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { type Update, updatesIn } from './updates.js';

/** What the config asks for, and the host does not show. What every `earlier` config had too is not the daemon's work. */
function discrepancy(
  found: NonNullable<EventOf<'host'>['found']>,
  earlier: (Facts<'MachineConfig'> | undefined)[],
  config: Facts<'MachineConfig'>,
): string | undefined {
  if (config.image && earlier.some((old) => old?.image !== config.image) && found.image !== config.image)
    return `it runs the image ${found.image}`;
  const missing = config.kernelArguments.find((argument) => !found.kernelArguments.includes(argument));
  if (missing) return `it booted without the kernel argument ${missing}`;
  const [path] =
    Object.entries(config.files).find(
      ([name, digest]) => earlier.some((old) => old?.files[name] !== digest) && found.files[name] !== digest,
    ) ?? [];
  return path && `${path} is ${found.files[path] ? 'different' : 'missing'}`;
}

function secondReboot({ node, targeting, reboots: [first, second] }: Update): Outcome | undefined {
  return (
    second &&
    fail(`one change rebooted ${node} more than once`, targeting.event, first, {
      event: second,
      note: 'the second reboot',
    })
  );
}

function judgeHost(
  history: History,
  { node, config, targeting, arrival, reboots: [first], until }: Update,
): Outcome | undefined {
  // A real host cannot be inspected, so there its node's word counts, once its boot id has changed.
  if (history.live) return arrival && first ? undefined : inconclusive(`${node} was not seen to reboot into ${config}`);
  const inspection = placedHostEvents(history, (event) => event.node === node && event.found !== undefined).findLast(
    ({ rv }) => rv >= (arrival?.rv ?? Infinity) && rv < until,
  );
  const configAt = (name = ''): Facts<'MachineConfig'> | undefined =>
    history.at(targeting.rv).get('MachineConfig', name);
  const wanted = configAt(config);
  if (!inspection?.found || !wanted) return inconclusive(`the host of ${node} was not inspected after its update`);
  const earlier = new Set(
    history.changesOf('Node', node).flatMap(({ rv, after }) => (rv <= targeting.rv && after?.currentConfig) || []),
  );
  const wrong = discrepancy(inspection.found, [...earlier].map(configAt), wanted);
  return wrong
    ? fail(`${node} reports ${config}, but ${wrong}`, targeting.event, first, arrival?.event, {
        event: inspection,
        note: wrong,
      })
    : undefined;
}

export const oneReboot = requirement({
  id: 'drain/one-reboot',
  level: 'core',
  role: 'daemon',
  kind: 'liveness',
  promise: 'One change costs one reboot, and the host ends on the new config.',
  check(history) {
    const updates = updatesIn(history);
    const twice = updates.map(secondReboot).find(Boolean);
    if (twice) return twice;
    const finished = eventually(history, {
      since: updates[0]?.targeting.rv ?? Infinity,
      shortfall: hostsShortfall(updates.map(({ node }) => node)),
      witness: 'every update finished',
    });
    const known = allCommandsKnown(history);
    // An unknown command may be what applied the change, so then a host that looks wrong proves nothing.
    if (known.verdict !== 'pass') return known;
    return allOf(
      forEvery('change', updates, (update) => judgeHost(history, update)),
      finished,
    );
  },
});
