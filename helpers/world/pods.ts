import type { Kubelet } from '../actors/kubelet.js';
import type { Fault } from '../faults/fault.js';
import type { Harness } from '../harness/harness.js';
import type { PodFacts } from '../history/facts.js';
import type { KubeClient } from '../kube/client.js';
import { budgets, daemonSets, nodes, pods } from '../kube/kinds.js';
import { type AppsObject, keyOf, type Metadata, type Pod } from '../kube/objects.js';
import { mirrorPodAnnotation } from '../openshift/names.js';
import { image, workloadNamespace as namespace } from './baseline.js';
import { addBlockingBudget } from './chores.js';
import { giveOwner, type PodOwner } from './pod-owners.js';

/** How a pod differs from a bare one that runs. */
export interface PodTraits {
  owner?: PodOwner;
  finished?: 'Succeeded' | 'Failed';
  localStorage?: boolean;
  graceSeconds?: number;
  /** It lies in kube-system, and tolerates every taint. */
  system?: boolean;
}

export interface TestPod {
  key: string;
  name: string;
}

const containers = [{ name: 'main', image: image('workload') }];

const agentLabel = { 'nlc.invalid/agent': 'true' };

function specFor({ owner, finished, localStorage, graceSeconds, system }: PodTraits): Partial<Pod['spec']> {
  return {
    restartPolicy: owner === 'Job' || finished ? 'Never' : 'Always',
    terminationGracePeriodSeconds: graceSeconds,
    volumes: localStorage ? [{ name: 'scratch', emptyDir: {} }] : undefined,
    tolerations: system ? [{ operator: 'Exists' }] : undefined,
  };
}

/** The pods on fake nodes, and the budgets over them. */
export class Pods {
  private daemonSet: Promise<AppsObject> | undefined;
  private created = 0;

  constructor(
    private readonly harness: Harness,
    private readonly admin: KubeClient,
    private readonly kubelet: Kubelet,
  ) {
    harness.recorder.on(pods, () => harness.waits.wake());
  }

  async addPod(nodeName: string, type: PodFacts['type'], traits: PodTraits = {}): Promise<TestPod> {
    if (type === 'daemonset' && this.harness.hasWorkloadControllers) return this.askForDaemonPod(nodeName);
    const name = `${type}-${(this.created += 1)}`;
    const metadata: Metadata = {
      name: traits.owner === 'StatefulSet' ? `${name}-0` : name,
      namespace: traits.system ? 'kube-system' : namespace,
      labels: { app: name },
    };
    if (type === 'mirror') metadata.annotations = { [mirrorPodAnnotation]: name };
    if (type === 'daemonset') {
      const { uid = '', name: owner } = (await this.ownerOfDaemonPods()).metadata;
      metadata.labels = { app: owner };
      metadata.ownerReferences = [
        { apiVersion: daemonSets.apiVersion, kind: daemonSets.kind, name: owner, uid, controller: true },
      ];
    }
    const pod = await this.admin.create(pods, { metadata, spec: { nodeName, containers, ...specFor(traits) } });
    if (traits.owner) await giveOwner(this.admin, pod, traits.owner, name);
    const running = await this.untilRunning(name, () => this.harness.recorder.objects(pods).get(keyOf(pod)));
    if (traits.finished) await this.kubelet.finish(running.key, traits.finished);
    return running;
  }

  // A real DaemonSet controller would delete a pod that it had not asked for.
  private async askForDaemonPod(nodeName: string): Promise<TestPod> {
    const { uid } = (await this.ownerOfDaemonPods()).metadata;
    await this.admin.patch(nodes, nodeName, { metadata: { labels: agentLabel } });
    const isOurs = ({ metadata, spec }: Pod): boolean =>
      spec.nodeName === nodeName && metadata.ownerReferences?.[0]?.uid === uid;
    return this.untilRunning(`the agent on ${nodeName}`, () =>
      [...this.harness.recorder.objects(pods).values()].find(isOurs),
    );
  }

  private async untilRunning(what: string, find: () => Pod | undefined): Promise<TestPod> {
    await this.harness.waits.forHarness(
      `the start of ${what}`,
      () => find()?.status?.phase === 'Running' || 'not running',
    );
    const metadata = find()?.metadata ?? { name: what };
    return { key: keyOf({ metadata }), name: metadata.name };
  }

  /** Once evicted, the pod stays until the hold is ended. */
  holdTermination(pod: TestPod): Fault {
    return this.kubelet.terminations.hold(`pod ${pod.key} is slow to terminate`, (key) => key === pod.key);
  }

  /** A budget that allows no eviction of the pod. Returns the function that frees it. */
  async protect({ key, name }: TestPod): Promise<() => Promise<void>> {
    const { namespace, labels = { app: name } } = this.harness.recorder.objects(pods).get(key)?.metadata ?? {};
    await addBlockingBudget(this.harness, (kind, object) => this.admin.create(kind, object), {
      metadata: { name, namespace },
      spec: { minAvailable: 1, selector: { matchLabels: labels } },
    });
    const stopHindering = this.harness.waits.hinder(`a budget protects ${key}`);
    return async () => {
      await this.admin.patch(budgets, key, { spec: { minAvailable: 0 } });
      stopHindering();
    };
  }

  // A drain takes the pod of a DaemonSet that does not exist for an orphan.
  private ownerOfDaemonPods(): Promise<AppsObject> {
    const labels = { app: 'agent' };
    return (this.daemonSet ??= this.admin.create(daemonSets, {
      metadata: { name: 'agent', namespace },
      spec: {
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: { containers, nodeSelector: agentLabel, tolerations: [{ operator: 'Exists' }] },
        },
      },
    }));
  }
}
