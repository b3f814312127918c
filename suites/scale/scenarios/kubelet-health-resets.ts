import { scenario } from '../../../helpers/world/scenario.js';
import { daemonStaysUp } from '../requirements/daemon-stays-up.js';

export const kubeletHealthResets = scenario("the kubelet's health endpoint resets connections", {
  judges: [daemonStaysUp],
  needs: ['fake-hosts'],
  async run({ fleet, allow, settle }) {
    const { host, node } = await fleet.addHost();
    await node.untilDone();
    const resets = host.health.keepResetting();
    // A daemon may probe seldom, or never. The login leaves something to judge either way.
    await allow(() => resets.fired > 0, 'progress');
    if (resets.fired > 0) await settle();
    resets.end();
    host.logIn();
    await fleet.untilAtRest();
  },
});
