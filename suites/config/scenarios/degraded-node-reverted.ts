import { scenario } from '../../../helpers/world/scenario.js';
import { kernelArgument, specOf } from '../parts.js';
import { retargetsDegraded } from '../requirements/retargets-degraded.js';
import { untilControllerRests } from './steps.js';

export const degradedNodeReverted = scenario('the MachineConfig that degraded a node is deleted', {
  id: 'config/bad-config-is-deleted',
  judges: [retargetsDegraded],
  async run(world) {
    const { workers } = world;
    if (!(await untilControllerRests(world))) return;
    const node = await workers.addNode();
    const idle = workers.holdDaemons('start');
    await workers.changeConfig(specOf(kernelArgument('nlc.bad')), 'bad');
    if (!(await workers.untilTargeted())) return;
    await node.requestDrain(workers.facts?.target);
    idle.end();
    await node.untilAcknowledged();
    await node.reportDegraded();
    await workers.removeConfig('bad');
    await workers.untilFollowed();
    await workers.untilTargeted();
  },
});
