import { nodes } from '../../../helpers/kube/kinds.js';
import { annotations } from '../../../helpers/openshift/names.js';
import { isDegraded, isDone } from '../../../helpers/openshift/pools.js';
import { scenario, type ScenarioDefinition } from '../../../helpers/world/scenario.js';
import type { World } from '../../../helpers/world/world.js';
import { file, kernelArgument, osImage, type Part, specOf, sshKey, unit } from '../parts.js';
import { failureRollsBack } from '../requirements/failure-rolls-back.js';
import { failureShows } from '../requirements/failure-shows.js';
import { hostMatches } from '../requirements/host-matches.js';
import { revertRecovers } from '../requirements/revert-recovers.js';
import { hostWith, untilDelivered } from './steps.js';

/** So many tries count as progress, since a daemon may try for a while before it gives up. */
const patientTries = 6;

async function failAndRevert(world: World, bad: Part[], description: string, command: RegExp): Promise<void> {
  const { workers, client, until, allow, settle } = world;
  const { host, node } = await hostWith(world, [file('a', 'old\n'), unit('nlc-a.service', 'old')]);
  const failing = host.commands.keepFailing(description, command);
  const hasEnded = ({ facts } = node): boolean =>
    !!facts && (isDegraded(facts) || (isDone(facts) && facts.currentConfig === workers.facts?.target));
  const attempt = async (): Promise<boolean> => {
    await workers.changeConfig(
      specOf(file('a', 'new\n'), file('b', 'new\n'), unit('nlc-a.service', 'new'), sshKey('ann'), ...bad),
      'bad',
    );
    const stage = (): string =>
      `${node.facts?.state}, ${node.acknowledged ? 'acknowledged' : 'asking'}, tries: ${Math.min(failing.matches, patientTries)}`;
    if (!(await until(`${node.name} to end its update`, () => hasEnded() || stage()))) return false;
    await host.inspect();
    await settle();
    return true;
  };
  const attempted = attempt();
  await host.inspectDuring(attempted);
  if (!(await attempted)) return;

  await workers.removeConfig('bad');
  if (!(await workers.untilFollowed())) return;
  // Where the controller leaves the node alone, an administrator sends it back, and the daemon can still be judged.
  const desiredConfig = workers.facts?.target;
  await allow(() => node.facts?.desiredConfig === desiredConfig);
  if (node.facts?.desiredConfig !== desiredConfig)
    await client.patch(nodes, node.name, { metadata: { annotations: annotations({ desiredConfig }) } });
  await untilDelivered(world);
}

const common: Omit<ScenarioDefinition, 'run'> = {
  judges: [failureShows, failureRollsBack, revertRecovers, hostMatches],
  needs: ['fake-hosts'],
};

export const kernelArgumentFails = scenario('a kernel argument cannot be set', {
  ...common,
  run: (world) =>
    failAndRevert(
      world,
      [kernelArgument('nlc.bad'), osImage('os-2')],
      'setting the kernel argument',
      /rpm-ostree kargs.* --(append|replace)\S*[= ]\S*nlc\.bad/,
    ),
});

export const imageFails = scenario('an image cannot be pulled', {
  ...common,
  run: (world) =>
    failAndRevert(
      world,
      [kernelArgument('nlc.good'), osImage('bad-os')],
      'the switch to the image',
      /rpm-ostree rebase .*\/bad-os@/,
    ),
});
