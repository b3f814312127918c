import { setImmediate as turn } from 'node:timers/promises';
import { expect } from 'chai';
import { Elections } from '../../helpers/harness/elections.js';
import { TargetClock } from '../../helpers/harness/target-clock.js';
import { requestInfo } from '../../helpers/kube/request-info.js';

describe('the time after a leader has died', () => {
  let now, clock, elections, over;
  const [leader, standby] = [{ role: 'controller' }, { role: 'controller' }];
  const metadata = { name: 'lock', namespace: 'ns' };
  const write = (by, path, reply, status = 200) =>
    elections.note(by, requestInfo('PUT', path), status, Buffer.from(JSON.stringify(reply)));
  const lease = (by, spec, status?) =>
    write(by, '/apis/coordination.k8s.io/v1/namespaces/ns/leases/lock', { metadata, spec }, status);
  const held = { holderIdentity: 'a', leaseDurationSeconds: 60 };
  const isCounted = async () => {
    await turn();
    const before = clock.now();
    now += 100;
    return clock.now() > before;
  };

  beforeEach(() => {
    [now, over] = [0, new AbortController()];
    clock = new TargetClock(() => now);
    elections = new Elections(clock, over.signal);
  });
  afterEach(() => over.abort());

  it('is not counted until its Lease is taken', async () => {
    lease(leader, held);
    const waited = elections.awaitSuccessor(leader);
    lease(standby, {}, 409);
    expect(await isCounted()).to.equal(false);
    lease(standby, { ...held, holderIdentity: 'b' });
    await waited;
    expect(await isCounted()).to.equal(true);
  });

  it('is not counted for a lock on a ConfigMap either', async () => {
    const annotations = { 'control-plane.alpha.kubernetes.io/leader': JSON.stringify(held) };
    write(leader, '/api/v1/namespaces/ns/configmaps/lock', { metadata: { ...metadata, annotations } });
    void elections.awaitSuccessor(leader);
    expect(await isCounted()).to.equal(false);
  });

  it('is counted again when nobody takes the Lease', async () => {
    lease(leader, { ...held, leaseDurationSeconds: 0.01 });
    await elections.awaitSuccessor(leader);
    expect(await isCounted()).to.equal(true);
  });

  const counted = {
    'was given up': () => lease(leader, { leaseDurationSeconds: 60 }),
    "is another's": () => lease(standby, held),
    'lasts for an hour': () => lease(leader, { ...held, leaseDurationSeconds: 3600 }),
  };
  for (const [what, change] of Object.entries(counted))
    it(`is counted when the Lease ${what}`, async () => {
      lease(leader, held);
      change();
      void elections.awaitSuccessor(leader);
      expect(await isCounted()).to.equal(true);
    });
});
