import { scenario } from '../../../helpers/world/scenario.js';
import { deletesOnlyForCause } from '../requirements/deletes-only-for-cause.js';

export const savesWithoutANewKey = scenario('the same key and an unreadable one are saved', {
  judges: [deletesOnlyForCause],
  async run({ windows, settle }) {
    await windows.addSet(2);
    await windows.addLinuxSet(1);
    await windows.saveKeyAgain();
    await settle();
    await windows.saveUnreadableKey();
    await settle();

    // The witness: it does delete for a new key.
    await windows.replaceKey();
    await windows.untilRotated();
    await settle();
  },
});
