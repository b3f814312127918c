import { scenario } from '../../../helpers/world/scenario.js';
import type { World } from '../../../helpers/world/world.js';
import { sequenceOf } from '../generator/sequence.js';
import { playAndShrink } from '../generator/shrink.js';
import { Trials } from '../generator/trials.js';
import { followsSources } from '../requirements/follows-sources.js';
import { hostMatches } from '../requirements/host-matches.js';
import { rendersSources } from '../requirements/renders-sources.js';
import { untilControllerRests } from './steps.js';

async function search(world: World, { length, withHosts }: { length: number; withHosts: boolean }): Promise<void> {
  if (!(await untilControllerRests(world))) return;
  const trials = new Trials(world, withHosts);
  await playAndShrink(sequenceOf(world.seed, length), trials.attempt);
  await trials.finish();
}

export const generatedSources = scenario('a generated sequence of MachineConfigs is rendered', {
  id: 'config/generated-sequence-is-rendered',
  judges: [rendersSources, followsSources],
  run: (world) => search(world, { length: 16, withHosts: false }),
});

export const generatedUpdates = scenario('a generated sequence of MachineConfigs reaches a host', {
  id: 'config/generated-sequence-reaches-a-host',
  judges: [hostMatches],
  needs: ['fake-hosts'],
  run: (world) => search(world, { length: 4, withHosts: true }),
});
