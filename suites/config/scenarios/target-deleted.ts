import { machineConfigs } from '../../../helpers/openshift/kinds.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { targetExists } from '../requirements/target-exists.js';

export const targetDeleted = scenario("a pool's target is deleted", {
  judges: [targetExists],
  async run({ workers, client, cluster, until, untilQuiet }) {
    await workers.addNode();
    await workers.untilUpdated();
    await untilQuiet();
    const target = workers.facts?.target ?? 'none';
    const deleted = cluster.get('MachineConfig', target);
    await client.delete(machineConfigs, target);
    await until(
      'the deletion to show',
      () => !deleted || cluster.get('MachineConfig', target) !== deleted || 'not yet',
    );
    await workers.untilFollowed();
  },
});
