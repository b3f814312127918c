import { forceFilePath } from '../../../helpers/openshift/ignition.js';
import { image } from '../../../helpers/world/baseline.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { file, kernelArgument, osImage, specOf, unit } from '../parts.js';
import { updatesAnyHost } from '../requirements/updates-any-host.js';
import { hostWith, untilDelivered } from './steps.js';

export const rhelHostUpdated = scenario('a change rolls over a RHEL host', {
  judges: [updatesAnyHost],
  needs: ['fake-hosts'],
  async run(world) {
    await hostWith(world, [file('a', 'first\n')], { kind: 'rhel' });
    await world.workers.putConfig('a', specOf(file('b', 'second\n'), unit('nlc-a.service', 'added'), osImage('os-2')));
    await untilDelivered(world);
  },
});

export const changeHalfMade = scenario('a host already has a part of the change', {
  judges: [updatesAnyHost],
  needs: ['fake-hosts'],
  async run(world) {
    const { host } = await hostWith(world, [kernelArgument('nlc.old')], { kind: 'rhcos' });
    await host.editFile(forceFilePath, '');
    await host.editFile('/etc/nlc/a', 'new\n');
    await host.editDeployment((old) => old.map((argument) => argument.replace('nlc.old', 'nlc.new')), image('os-2'));
    const change = specOf(file('a', 'new\n'), kernelArgument('nlc.new'), kernelArgument('nlc.newer'), osImage('os-2'));
    await world.workers.putConfig('a', change);
    await untilDelivered(world);
  },
});

export const imageAlreadyBooted = scenario('a host has booted the new image already', {
  judges: [updatesAnyHost],
  needs: ['fake-hosts'],
  async run(world) {
    const { host } = await hostWith(world, [file('a', 'first\n')], { kind: 'rhcos' });
    await host.bootImageByHand(image('os-2'));
    await host.editFile(forceFilePath, '');
    await world.workers.putConfig('a', specOf(file('a', 'second\n'), osImage('os-2')));
    // A daemon that started any earlier could rightly take the host back to its old image.
    await world.workers.untilFollowed();
    await world.workers.untilTargeted();
    await host.daemon.start();
    await untilDelivered(world);
  },
});
