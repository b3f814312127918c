import { fileSpec, image } from '../../../helpers/world/baseline.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { oneReboot } from '../requirements/one-reboot.js';

export const threeKindsOfChange = scenario('a file, a kernel argument and the OS image change in turn', {
  judges: [oneReboot],
  needs: ['fake-hosts'],
  async run({ workers, fleet }) {
    await fleet.addHost();
    await fleet.untilAtRest();
    for (const change of [
      fileSpec('/etc/nlc/changed', 'changed'),
      { kernelArguments: ['nlc=1'] },
      { osImageURL: image('next-os') },
    ]) {
      await workers.changeConfig(change);
      await fleet.untilAtRest();
    }
  },
});
