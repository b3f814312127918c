import { scenario } from '../../../helpers/world/scenario.js';
import { keepsSettings } from '../requirements/keeps-settings.js';
import { recovers } from '../requirements/recovers.js';

export const settingChangedMidWrite = scenario("maxUnavailable is changed between the controller's read and write", {
  judges: [keepsSettings, recovers],
  needs: ['api-faults'],
  inDialects: ['settable-limit', 'admitted'],
  async run({ workers, faults }) {
    const [[node]] = await Promise.all([workers.addNodes(2), workers.setMaxUnavailable(2)]);
    // A request that is served first tells a rollout that never starts from a target that does nothing.
    await node.requestDrain();
    await workers.untilUpdated();
    await workers.untilCounted();
    const write = faults.hold(workers.firstWriteOfRollout);
    const change = async (): Promise<void> => {
      await faults.untilHit(write);
      // That rounds down to no node, and so allows one.
      await workers.setMaxUnavailable('10%');
      write.end();
    };
    await Promise.all([workers.changeConfig(), change()]);
    await workers.untilUpdated();
  },
});
