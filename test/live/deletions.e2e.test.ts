import { expect } from 'chai';
import { inferFromChanges } from '../../helpers/harness/live/attribution.js';
import { machineDeletedByOthers } from '../../helpers/harness/live/deletions.js';
import { History } from '../../helpers/history/history.js';
import { nodes, pods } from '../../helpers/kube/kinds.js';
import { machines, machineSets } from '../../helpers/openshift/kinds.js';
import { annotations, windowsMachineLabel } from '../../helpers/openshift/names.js';
import { respectsBudgets } from '../../suites/drain/requirements/respects-budgets.js';
import { withHarness } from '../support/cluster.js';

describe('on a live cluster, the deletion', () => {
  let harness, admin;
  withHarness((started) => {
    harness = started;
    admin = harness.as('admin');
    inferFromChanges(harness);
  });

  /** As a stranger's is, it is seen only by its effect. */
  async function deleteUnseen(kind, name) {
    await harness.client.delete(kind, `default/${name}`, { gracePeriodSeconds: 0 });
    await harness.sync();
    return new History(harness.history.header, harness.history.events);
  }

  it("of a pod is the controller's only once it has happened in the drains of two nodes", async () => {
    for (const name of ['a', 'b']) {
      await admin.create(nodes, { metadata: { name, annotations: annotations({ desiredDrain: 'drain-new' }) } });
      const spec = { nodeName: name, containers: [{ name: 'main', image: 'none' }] };
      await admin.create(pods, { metadata: { name, namespace: 'default' }, spec });
    }
    expect(respectsBudgets.check(await deleteUnseen(pods, 'a')).verdict).to.equal('inconclusive');
    expect(respectsBudgets.check(await deleteUnseen(pods, 'b'))).to.include({
      verdict: 'fail',
      reason: 'pod default/a was deleted, not evicted',
    });
  });

  for (const [what, { replicas = 1, ready = 'True', phase = 'Running', joined = true }, author] of [
    ["is healthy is the operator's", {}, 'windows'],
    ["is one too many is anyone's", { replicas: 0 }],
    ["is NotReady is anyone's", { ready: 'False' }],
    ["has failed is anyone's", { phase: 'Failed' }],
    ["has not joined is anyone's", { joined: false }],
  ]) {
    it(`of a Windows Machine that ${what}`, async () => {
      const set = await admin.create(machineSets, {
        metadata: { name: 's', namespace: 'default' },
        spec: { replicas },
      });
      const ownerReferences = [{ apiVersion: set.apiVersion, kind: set.kind, name: 's', uid: set.metadata.uid }];
      const metadata = { name: 'm', namespace: 'default', labels: windowsMachineLabel, ownerReferences };
      await admin.create(nodes, {
        metadata: { name: 'n' },
        status: { conditions: [{ type: 'Ready', status: ready }] },
      });
      await admin.create(machines, { metadata, spec: {} });
      await admin.patch(
        machines,
        'default/m',
        { status: { phase, ...(joined && { nodeRef: { name: 'n' } }) } },
        'status',
      );
      const history = await deleteUnseen(machines, 'm');
      expect(history.changesOf('Machine').at(-1).cause?.actor).to.equal(author);
      expect(machineDeletedByOthers(history.events)).to.equal(author ? undefined : 'default/m');
    });
  }
});
