import { cordonOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { staysReleased } from '../requirements/stays-released.js';

// A controller that serves a node twice at once has one worker finish the drain, while the other waits to try again.
export const secondCordonTimesOut = scenario('the second of two equal cordons times out', {
  judges: [staysReleased],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, allow, settle }) {
    const node = await workers.addNode();
    const first = faults.hold(cordonOf(node));
    const second = faults.timeOut(cordonOf(node), { when: 'before-commit', optional: true });
    await node.requestDrain();
    await faults.untilHit(first);
    await allow(() => second.fired > 0);
    first.end();
    if (!(await node.untilAcknowledged())) return;
    second.end();

    await node.requestUncordon();
    if (!(await node.untilAcknowledged())) return;
    await node.addPod();
    await settle();
  },
});
