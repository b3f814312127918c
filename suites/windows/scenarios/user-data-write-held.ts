import { userDataSecret } from '../../../helpers/openshift/names.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { userDataFirst } from '../requirements/user-data-first.js';

export const userDataWriteHeld = scenario('the write of the user data is held', {
  judges: [userDataFirst],
  needs: ['api-faults'],
  async run({ windows, faults, settle }) {
    await windows.addSet(2);
    const write = faults.hold(
      { verbs: ['update', 'patch', 'delete'], resource: 'secrets', key: userDataSecret },
      { times: 'until-ended' },
    );
    await windows.replaceKey();
    await faults.untilHit(write);
    await settle();
    write.end();
    await windows.untilDeleted();
  },
});
