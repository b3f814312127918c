import { scenario } from '../../../helpers/world/scenario.js';
import { file } from '../parts.js';
import { driftShows } from '../requirements/drift-shows.js';
import { hostWith, untilDelivered } from './steps.js';

export const fileDrifts = scenario('a managed file is edited and repaired', {
  judges: [driftShows],
  needs: ['fake-hosts'],
  async run(world) {
    const { host, node } = await hostWith(world, [file('a', 'managed\n')]);
    await world.untilQuiet();
    await host.editFile('/etc/nlc/a', 'changed\n');
    if (!(await world.until(`${node.name} to be Degraded`, () => node.facts?.state === 'Degraded' || 'not yet')))
      return;
    await world.settle();
    await host.editFile('/etc/nlc/a', 'managed\n');
    await untilDelivered(world);
  },
});
