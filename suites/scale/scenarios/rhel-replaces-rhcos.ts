import { scenario } from '../../../helpers/world/scenario.js';
import { mixedOsConverges } from '../requirements/mixed-os-converges.js';

export const rhelReplacesRhcos = scenario('RHEL workers replace the RHCOS MachineSets', {
  judges: [mixedOsConverges],
  needs: ['fake-hosts'],
  async run({ workers, fleet }) {
    const sets = [await fleet.addMachineSet({ kind: 'rhcos' }), await fleet.addMachineSet({ kind: 'rhcos' })];
    await Promise.all(sets.map((set) => set.scale(1)));
    await workers.untilUpdated();

    // The playbook that adds a RHEL worker works over SSH.
    await Promise.all([1, 2].map(() => fleet.addHost({ kind: 'rhel', login: true })));
    await Promise.all(sets.map((set) => set.delete()));
    await fleet.untilAtRest();
  },
});
