import { scenario } from '../../../helpers/world/scenario.js';
import { keepsPrivateKey } from '../requirements/keeps-private-key.js';
import { userDataFollowsKey } from '../requirements/user-data-follows-key.js';

export const eachKeyType = scenario('RSA, ECDSA and Ed25519 keys follow each other', {
  judges: [userDataFollowsKey, keepsPrivateKey],
  async run({ windows }) {
    for (const type of ['rsa', 'ecdsa', 'ed25519'] as const) {
      await windows.replaceKey(type);
      await windows.untilUserDataFollows();
    }
  },
});
