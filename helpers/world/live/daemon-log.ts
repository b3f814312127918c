import type { Recording } from '../../harness/recording.js';
import { hasStatus } from '../../kube/client.js';
import { CoreV1Api } from '../../kube/client-node.js';
import { pods } from '../../kube/kinds.js';
import { keyOf, versionOf } from '../../kube/objects.js';
import { typedClient } from '../../kube/typed.js';
import { daemonName, operatorNamespace } from '../../openshift/names.js';

// OpenShift's daemon logs this once it has written a new node's first annotations. Order within one log is order of
// cause, which a comparison of clocks is not.
const annotatedLine = 'In bootstrap mode';
const changingCommand = /\] Running: (rpm-ostree (?:cleanup -r|rebase|kargs --).*)$/gm;

/** The commands that changed the host after its node was first annotated. A log can show one, but never that none ran. */
export function changesAfterJoining(log: string): string[] {
  const annotated = log.indexOf(annotatedLine);
  const first = log.slice(annotated).split(/\] "?Starting update from /)[0] ?? '';
  return annotated < 0 ? [] : [...first.matchAll(changingCommand)].map(([, command = '']) => command);
}

async function recordDaemonLog(recording: Recording, node: string, rv: number): Promise<void> {
  const { recorder, client, history } = recording;
  const pod = [...recorder.objects(pods).values()].find(
    ({ metadata, spec }) =>
      metadata.namespace === operatorNamespace && metadata.labels?.['k8s-app'] === daemonName && spec.nodeName === node,
  );
  if (!pod) return;
  const log = await typedClient(client.connection, CoreV1Api)
    .readNamespacedPodLog({
      name: pod.metadata.name,
      namespace: operatorNamespace,
      container: daemonName,
      limitBytes: 4_000_000,
    })
    .catch((error: unknown) => {
      if (hasStatus(error, 400, 404)) return '';
      throw error;
    });
  for (const command of changesAfterJoining(log)) {
    history.record({
      type: 'host',
      node,
      what: 'command',
      effect: 'change',
      detail: `${command}   (from the pod's log)`,
      rv,
    });
  }
}

/** Records those commands for each node that joins, under the node's first state. The log is read before it reboots. */
export function followDaemonLogs(recording: Recording): void {
  const { recorder, waits } = recording;
  const joined = new Set<string>();
  recorder.onFactChange((kind, object) => {
    const node = keyOf(object);
    if (kind !== 'Node' || joined.has(node) || !recorder.get('Node', node)?.state) return;
    joined.add(node);
    const aboutToReboot = (): boolean => recorder.get('Node', node)?.state !== 'Done';
    recording.inBackground(waits.allow(aboutToReboot).then(() => recordDaemonLog(recording, node, versionOf(object))));
  });
}
