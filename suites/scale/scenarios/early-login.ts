import { scenario } from '../../../helpers/world/scenario.js';
import { daemonStaysUp } from '../requirements/daemon-stays-up.js';

export const earlyLogin = scenario('someone logs in before the daemon knows its node', {
  judges: [daemonStaysUp],
  needs: ['api-faults', 'fake-hosts'],
  async run({ fleet, faults, settle }) {
    const nodeList = faults.hold(
      { role: 'daemon', verbs: ['get', 'list', 'watch'], resource: 'nodes' },
      { times: 'until-ended' },
    );
    await fleet.addHost({ login: true });
    await faults.untilHit(nodeList);
    await settle();
    nodeList.end();
    await fleet.untilAtRest();
  },
});
