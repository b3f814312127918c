import { scenario } from '../../../helpers/world/scenario.js';
import { file, kernelArgument, osImage, specOf, unit } from '../parts.js';
import { resumes } from '../requirements/resumes.js';
import { hostWith, untilDelivered } from './steps.js';

export const killedAtEachCommand = scenario('the daemon is killed at each command of an update', {
  id: 'config/killed-at-each-command',
  judges: [resumes],
  needs: ['fake-hosts'],
  async run(world) {
    const { host } = await hostWith(world, [file('a', 'old\n'), file('b', 'old\n'), kernelArgument('nlc.old')]);
    host.killDaemonAtEachChange();
    await world.workers.putConfig(
      'a',
      specOf(file('a', 'new\n'), unit('nlc-a.service', 'new'), kernelArgument('nlc.new'), osImage('os-2')),
    );
    await untilDelivered(world);
  },
});
