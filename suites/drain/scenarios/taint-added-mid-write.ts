import { writeTo } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { keepsForeignTaints } from '../requirements/keeps-foreign-taints.js';

export const taintAddedMidWrite = scenario("a taint is added between the controller's read and write", {
  judges: [keepsForeignTaints],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, allow }) {
    const nodes = await workers.addNodes(2);
    await workers.untilCounted();
    const daemons = workers.holdDaemons('start');
    const write = faults.hold(writeTo('any node', 'taints'), { optional: true });
    await workers.changeConfig();
    await allow(() => write.fired > 0);
    for (const node of nodes) await node.taint('nlc.invalid/foreign');
    write.end();
    daemons.end();
    await workers.untilUpdated();
  },
});
