import type { LiveWorld } from '../../helpers/world/live/world.js';
import { scenario } from '../../helpers/world/scenario.js';
import { dropIn, file, kernelArgument, specOf, unit } from './parts.js';
import { followsSources } from './requirements/follows-sources.js';
import { rendersSources } from './requirements/renders-sources.js';

// Harmless on a host too, should the run be cut off and the pool be unpaused.
const first = specOf(
  file('a', 'first\n', { mode: 0o600, encoding: 'gzip' }),
  unit('nlc-a.service', 'first', false),
  kernelArgument('nlc.level=1'),
);
const overriding = specOf(file('a', 'second\n', { mode: 0o644 }), dropIn('nlc-a.service', '10-x.conf', 'second'));

export const sourcesChangeWhilePaused = scenario<LiveWorld>('MachineConfigs come and go in a paused pool', {
  id: 'config/live-sources-change',
  judges: [rendersSources, followsSources],
  async run({ pool, settle }) {
    await pool.prepare();
    await pool.pause();
    await settle();
    for (const step of [
      () => pool.putConfig('a', first),
      () => pool.putConfig('b', overriding),
      () => pool.removeConfig('b'),
      () => pool.removeConfig('a'),
    ]) {
      await step();
      await pool.untilFollowed();
    }
    // A controller may act on an unpause before its cache shows the last target.
    await settle();
    await pool.unpause();
    await pool.untilUpdated();
  },
});
