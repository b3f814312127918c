import pMap from 'p-map';
import { manyRequests } from '../../../helpers/kube/client.js';
import { acknowledgementOf, cordonOf, uncordonOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { maxUnavailable } from '../requirements/max-unavailable.js';
import { recovers } from '../requirements/recovers.js';

export const storm = scenario('a storm of timeouts hits masters and workers', {
  judges: [recovers, maxUnavailable],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ masters, workers, faults, size, shuffle, untilUpdated, dialect }) {
    const nodes = (await Promise.all([masters.addNodes(3), workers.addNodes(size)])).flat();
    await pMap(nodes, (node) => Promise.all([node.addPod(), node.addPod('daemonset')]), manyRequests);
    await workers.setMaxUnavailable('34%');
    await Promise.all([masters.untilCounted(), workers.untilCounted()]);

    for (const when of dialect ? [] : (['before-commit', 'after-commit'] as const)) {
      faults.timeOut({ verbs: ['update', 'patch'], resource: 'machineconfigpools' }, { when, nth: 2, times: 2 });
    }
    faults.timeOut(
      { verbs: ['get', 'list'], resource: 'machineconfigs' },
      { when: 'before-commit', times: 3, optional: true },
    );
    const writes = [cordonOf, uncordonOf, acknowledgementOf];
    for (const [index, node] of shuffle(nodes)
      .slice(0, 2 * writes.length)
      .entries()) {
      const write = writes[index % writes.length] ?? cordonOf;
      faults.timeOut(write(node), { when: index < writes.length ? 'before-commit' : 'after-commit' });
    }

    await Promise.all([masters.changeConfig(), workers.changeConfig()]);
    await untilUpdated();
  },
});
