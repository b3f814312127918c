import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../../faults/fault.js';
import type { Journal } from '../../harness/live/journal.js';
import type { Recording } from '../../harness/recording.js';
import { hasStatus } from '../../kube/client.js';
import { admissionBindings, admissionPolicies, nodes, objectPath } from '../../kube/kinds.js';
import { awaitsAcknowledgement } from '../../openshift/pools.js';
import { refusalAnnotation, refusalBinding, refusalPolicy, type RefusedWrite, uniqueName } from './own-objects.js';
import { RefusalCount } from './refusal-count.js';

export { refusalAnnotation, type RefusedWrite };

export interface Refusal {
  fault: Fault;
  /** For a node that has asked for the write: waits until an API server has refused it, and only then fires the fault. */
  untilMet: () => Promise<void>;
  lift: () => Promise<void>;
}

const probeMs = 250;
const looksPerSettle = 6;
// OpenShift's daemon goes Degraded when its uncordon takes ten minutes. With the default `settle`, this is five.
const settlesToMeet = 5;

/** The one write fault that a live cluster allows: an admission policy, which reaches only the run's own nodes. */
export class Refusals {
  constructor(
    private readonly recording: Recording,
    private readonly journal: Journal,
    private readonly pool: string,
    /** Whether the cluster serves admission policies. */
    readonly available = true,
  ) {}

  /** The node's cordon or uncordon is refused until `lift` is called. */
  async refuse(node: string, write: RefusedWrite, { optional = false } = {}): Promise<Refusal> {
    if (!this.available) throw new Error('this cluster serves no ValidatingAdmissionPolicy to refuse a write with');
    const admin = this.recording.as('admin');
    const set = (value: string | null): Promise<unknown> =>
      admin.patch(nodes, node, { metadata: { annotations: { [refusalAnnotation]: value } } });
    // A policy of its own has a count of its own.
    const policy = uniqueName(this.pool);
    await this.journal.create(admin, admissionPolicies, refusalPolicy(policy, this.pool, node, write));
    await this.journal.create(admin, admissionBindings, refusalBinding(policy));
    await this.untilInForce(policy, node);
    await set(write);
    const fault = new Fault(this.recording, `the ${write} of ${node}: refused by an admission policy`, {
      optional,
      lasting: true,
    });
    const lift = async (): Promise<void> => {
      if (this.recording.recorder.get('Node', node)) await set(null);
      fault.end();
    };
    return { fault, lift, untilMet: () => this.untilMet(policy, node, fault) };
  }

  /** That takes about a second. Exactly one probe is refused. */
  private async untilInForce(policy: string, node: string): Promise<void> {
    const { client, waits, stopped } = this.recording;
    const patch = { metadata: { annotations: { [refusalAnnotation]: policy } } };
    let inForce = false;
    const probe = async (): Promise<void> => {
      while (!inForce) {
        await sleep(probeMs, undefined, { signal: stopped });
        await client.send('PATCH', `${objectPath(nodes, node)}?dryRun=All`, patch).catch((error: unknown) => {
          inForce = hasStatus(error, 403);
        });
      }
      waits.wake();
    };
    this.recording.inBackground(probe());
    await waits.forHarness('the admission policy to come into force', () => inForce || 'not yet');
  }

  private async untilMet(policy: string, node: string, fault: Fault): Promise<void> {
    const { client, recorder, history, waits, stopped } = this.recording;
    const count = new RefusalCount(client.connection, policy);
    const probes = 1;
    // The target may be meeting the refusal already, on a server that has not been asked yet.
    const stopHindering = waits.hinder(fault.description);
    try {
      for (let look = 0; look < looksPerSettle * settlesToMeet; look++) {
        const facts = recorder.get('Node', node);
        if ((await count.read().catch(() => 0)) > probes) return fault.fire();
        if (!facts || !awaitsAcknowledgement(facts)) return;
        await sleep(history.header.timing.settleMs / looksPerSettle, undefined, { signal: stopped });
      }
    } finally {
      stopHindering();
    }
  }
}
