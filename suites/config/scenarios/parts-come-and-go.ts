import { scenario } from '../../../helpers/world/scenario.js';
import { dropIn, file, kernelArgument, osImage, osUnit, specOf, sshKey, unit } from '../parts.js';
import { hostMatches } from '../requirements/host-matches.js';
import { hostWith, untilDelivered } from './steps.js';

const kept = [file('kept', 'kept\n', { mode: 0o640 }), sshKey('ann'), kernelArgument('nlc.kept')];

export const partsComeAndGo = scenario('files, keys, kernel arguments and an image come and go', {
  id: 'config/parts-come-and-go',
  judges: [hostMatches],
  needs: ['fake-hosts'],
  async run(world) {
    await hostWith(world, [...kept, file('a', 'first\n', { mode: 0o644 }), file('b', 'same\n', { mode: 0o644 })]);
    const added = specOf(
      file('a', 'a+b c%20d\n', { mode: 0o644 }),
      file('b', 'same\n', { mode: 0o600 }),
      file('deep/er/c', Buffer.from([0, 255, 10]), { mode: 0o755, encoding: 'gzip' }),
      file('empty', '', { encoding: 'base64' }),
      unit('nlc-b.service', 'added'),
      sshKey('bob'),
      kernelArgument('nlc.level=1'),
      kernelArgument('nlc.level=2'),
      osImage('os-2'),
    );
    await world.workers.putConfig('b', added);
    if (!(await untilDelivered(world))) return;
    await world.workers.removeConfig('b');
    await untilDelivered(world);
  },
});

export const unitsChange = scenario('units are enabled, disabled, masked and removed', {
  id: 'config/units-change',
  judges: [hostMatches],
  needs: ['fake-hosts'],
  async run(world) {
    const keptMask = osUnit('iscsid.service', { mask: true });
    await hostWith(world, [
      keptMask,
      unit('nlc-a.service', 'first'),
      dropIn('nlc-a.service', '10-x.conf', 'first'),
      unit('nlc-b.service', 'first', false),
    ]);
    const changed = specOf(
      keptMask,
      unit('nlc-a.service', 'first', false),
      dropIn('nlc-a.service', '20-y.conf', 'second'),
      unit('nlc-b.service', 'second'),
      unit('nlc-c.service', 'first', null),
      dropIn('chronyd.service', '10-x.conf', 'first'),
      osUnit('kdump.service', { enabled: true }),
      osUnit('rpcbind.service', { mask: true }),
    );
    await world.workers.putConfig('a', changed);
    if (!(await untilDelivered(world))) return;
    await world.workers.removeConfig('a');
    await untilDelivered(world);
  },
});
