import { scenario } from '../../../helpers/world/scenario.js';
import { keepsPrivateKey } from '../requirements/keeps-private-key.js';
import { logsInWithNewKey } from '../requirements/logs-in-with-new-key.js';

export const replacementConfiguredOverSsh = scenario('a replacement must be configured over SSH', {
  judges: [logsInWithNewKey, keepsPrivateKey],
  needs: ['fake-hosts'],
  async run({ windows }) {
    await windows.addSet(1);
    windows.useBareInstances();
    await windows.replaceKey('rsa');
    await windows.untilRotated();
  },
});
