import { needsLab, type Plan } from '../../helpers/history/saved-run.js';
import type { LiveScenario } from '../../helpers/live/live-scenario.js';
import type { Survey } from '../../helpers/live/survey.js';
import { liveScenarios, watchedLive } from '../../suites/live/catalogue.js';

const asksFor = { proxy: 'it needs --proxy-url twice', key: 'it needs --rotate-key' };

function whyNotHere(
  id: string,
  { proxy, seesControllerPod, windowsMachines, machineSets }: Survey,
): string | undefined {
  if (id === 'proxy/removal-leaves-nothing' && (proxy?.spec.httpProxy ?? proxy?.spec.httpsProxy))
    return `the cluster's own proxy is never removed, so ${needsLab}`;
  if (id === 'scale/controller-stays-up' && !seesControllerPod)
    return `the controller's pod is not to be seen, so ${needsLab}`;
  const setOfSeveral = machineSets.some(
    ({ metadata }) =>
      windowsMachines.filter((machine) => machine.metadata.ownerReferences?.[0]?.uid === metadata.uid).length > 1,
  );
  return id === 'windows/waits-for-replacement' && !setOfSeveral
    ? `no Windows set has two Machines, so ${needsLab}`
    : undefined;
}

/** A requirement's entry in the plan of a live run. `offered` holds the consents whose input the user gave. */
export function liveEntry(
  id: string,
  selected: boolean,
  offered: Set<string>,
  cluster: Survey,
): Plan['requirements'][string] {
  const own = liveScenarios.filter(({ judges }) => judges.some((requirement) => requirement.id === id));
  const consent: LiveScenario['consent'] = own[0]?.consent ?? watchedLive[id];
  if (!selected) return { scenarios: [], skipped: 'not selected' };
  if (own.length === 0)
    return { scenarios: [], skipped: needsLab, watched: id in watchedLive && (!consent || offered.has(consent)) };
  const skipped = consent && !offered.has(consent) ? asksFor[consent] : whyNotHere(id, cluster);
  return { scenarios: own.map((scenario) => scenario.id), skipped };
}
