import { Fault } from '../../faults/fault.js';
import type { Journal } from '../../harness/live/journal.js';
import type { Recording } from '../../harness/recording.js';
import { hasStatus } from '../../kube/client.js';
import { admissionBindings, admissionPolicies, nodes, objectPath } from '../../kube/kinds.js';
import { nodeRoleLabel } from '../../openshift/names.js';

export type RefusedWrite = 'cordon' | 'uncordon';

export const refusalAnnotation = 'nlc.invalid/refuse';
const probeMs = 250;

const cordoned = (object: string): string => `(has(${object}.spec.unschedulable) && ${object}.spec.unschedulable)`;
const refuses = (write: RefusedWrite): string =>
  `oldObject.metadata.?annotations[?'${refusalAnnotation}'].orValue('') == '${write}'`;

/** The one write fault that a live cluster allows: an admission policy, which reaches only the run's own nodes. */
export class Refusals {
  private installed: Promise<void> | undefined;

  constructor(
    private readonly recording: Recording,
    private readonly journal: Journal,
    private readonly pool: string,
  ) {}

  /** The node's cordon or uncordon is refused until `lift` is called. */
  async refuse(
    node: string,
    write: RefusedWrite,
    { optional = false } = {},
  ): Promise<{ fault: Fault; lift: () => Promise<void> }> {
    const admin = this.recording.as('admin');
    const set = (value: string | null): Promise<unknown> =>
      admin.patch(nodes, node, { metadata: { annotations: { [refusalAnnotation]: value } } });
    await (this.installed ??= this.install(node));
    await set(write);
    const fault = new Fault(this.recording, `the ${write} of ${node}: refused by an admission policy`, {
      optional,
      lasting: true,
    });
    const lift = async (): Promise<void> => {
      if (this.recording.recorder.get('Node', node)) await set(null);
      fault.end();
    };
    return { fault, lift };
  }

  private async install(node: string): Promise<void> {
    const { client, waits } = this.recording;
    const metadata = { name: this.pool };
    const expression = `!(${refuses('cordon')} && ${cordoned('object')} && !${cordoned('oldObject')}) && !(${refuses('uncordon')} && !${cordoned('object')} && ${cordoned('oldObject')})`;
    await this.journal.create(this.recording.as('admin'), admissionPolicies, {
      metadata,
      spec: {
        failurePolicy: 'Ignore',
        matchConstraints: {
          objectSelector: { matchLabels: { [nodeRoleLabel(this.pool)]: '' } },
          resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['nodes'] }],
        },
        validations: [{ expression, message: 'refused by a conformance test', reason: 'Forbidden' }],
      },
    });
    await this.journal.create(this.recording.as('admin'), admissionBindings, {
      metadata,
      spec: { policyName: this.pool, validationActions: ['Deny'] },
    });

    // A policy takes about a second to come into force, which a dry run shows.
    await client.patch(nodes, node, { metadata: { annotations: { [refusalAnnotation]: 'cordon' } } });
    let inForce = false;
    const probe = (): void =>
      void client
        .send('PATCH', `${objectPath(nodes, node)}?dryRun=All`, { spec: { unschedulable: true } })
        .catch((error: unknown) => {
          inForce ||= hasStatus(error, 403);
          waits.wake();
        });
    const timer = setInterval(probe, probeMs);
    await waits
      .forHarness('the admission policy to come into force', () => inForce || 'not yet')
      .finally(() => clearInterval(timer));
  }
}
