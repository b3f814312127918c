import { nodeRoleLabel, osLabel } from '../../../helpers/openshift/names.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { countsFollowNodes } from '../requirements/counts-follow-nodes.js';
import { statusIsTrue } from '../requirements/status-is-true.js';

export const heldAtEachStep = scenario("a pool's last node is held at each step of its update", {
  judges: [statusIsTrue, countsFollowNodes],
  async run({ workers, kubelets, untilCountsMatch }) {
    const node = await workers.addNode();
    const labels = { [nodeRoleLabel('worker')]: '', [osLabel]: 'windows' };
    await kubelets.register({ metadata: { name: 'windows-1', labels } });
    if (!(await workers.untilUpdated())) return;
    node.stopDaemon();
    const steps = [
      () => workers.pause().then(() => workers.changeConfig()),
      () => workers.unpause().then(() => workers.untilTargeted()),
      () => node.requestDrain(workers.facts?.target).then(() => node.untilAcknowledged()),
      () => workers.untilUpdated(),
      () => node.setReady(false),
      () => node.setReady(true),
      () => node.cordon(),
      () => node.uncordon(),
    ];
    for (const step of steps) {
      await step();
      if (!(await untilCountsMatch())) return;
    }
  },
});
