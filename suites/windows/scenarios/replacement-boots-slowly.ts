import { scenario } from '../../../helpers/world/scenario.js';
import { waitsForBoot } from '../requirements/waits-for-boot.js';

export const replacementBootsSlowly = scenario('a replacement refuses the key until its user data has run', {
  judges: [waitsForBoot],
  needs: ['fake-hosts'],
  async run({ windows, faults, settle }) {
    await windows.addSet(1);
    windows.useBareInstances();
    const booting = windows.holdUserData();
    await windows.replaceKey();
    await windows.untilDeleted();
    await faults.untilHit(booting);
    await settle();
    booting.end();
    await windows.untilRotated();
  },
});
