import { degradedShortfall } from '../../../helpers/openshift/counts.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { countsFollowNodes } from '../requirements/counts-follow-nodes.js';
import { degradedShows } from '../requirements/degraded-shows.js';

export const nodesDegrade = scenario('nodes fail at rest and in mid-rollout, and are repaired', {
  judges: [degradedShows, countsFollowNodes],
  async run({ masters, workers, cluster, until, untilCountsMatch, untilUpdated }) {
    const untilShown = (): Promise<boolean> =>
      until("the pools to show their nodes' health", () => degradedShortfall(cluster)?.reason ?? true);
    const [[master], [worker, other]] = await Promise.all([masters.addNodes(1), workers.addNodes(2)]);
    await untilUpdated();
    await worker.reportDegraded();
    if (!(await untilShown())) return;
    await untilCountsMatch();
    await other.reportDegraded();
    if (!(await untilShown())) return;

    master.stopDaemon();
    await masters.changeConfig();
    await masters.untilTargeted();
    await master.reportDegraded('it cannot be applied', 'Unreconcilable');
    await Promise.all([worker.reportRepaired(), other.reportRepaired()]);
    await untilShown();
  },
});
