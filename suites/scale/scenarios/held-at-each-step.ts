import { scenario } from '../../../helpers/world/scenario.js';
import { countsFollowNodes } from '../requirements/counts-follow-nodes.js';
import { statusIsTrue } from '../requirements/status-is-true.js';

export const heldAtEachStep = scenario("a pool's last node is held at each step of its update", {
  judges: [statusIsTrue, countsFollowNodes],
  async run({ workers, faults, untilCountsMatch }) {
    const node = await workers.addNode();
    await workers.untilUpdated();
    const [start, reboot] = [workers.holdDaemons('start'), workers.holdDaemons('reboot')];
    const steps = [
      () => workers.pause().then(() => workers.changeConfig()),
      () => workers.unpause().then(() => faults.untilHit(start)),
      () => (start.end(), faults.untilHit(reboot)),
      () => (reboot.end(), workers.untilUpdated()),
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
