import { guardPrivateKey } from '../../helpers/history/secret-facts.js';
import { secrets } from '../../helpers/kube/kinds.js';
import { privateKeySecret } from '../../helpers/kube/names.js';
import { privateKeyField } from '../../helpers/kube/ssh-keys.js';
import { machineDeletedByOthers } from '../../helpers/live/deletions.js';
import type { LiveScenario } from '../../helpers/live/live-scenario.js';
import { nameOf, rotationShortfall, userDataShortfall } from '../../helpers/verdicts/windows.js';
import { logsInWithNewKey } from '../windows/requirements/logs-in-with-new-key.js';
import { rotationCompletes } from '../windows/requirements/rotation-completes.js';
import { userDataFollowsKey } from '../windows/requirements/user-data-follows-key.js';
import { waitsForReplacement } from '../windows/requirements/waits-for-replacement.js';

// Not journalled, and never undone: the old key would replace every Machine again.
export const keyRotated: LiveScenario = {
  id: 'windows/live-the-key-is-rotated',
  title: "the key is rotated to the user's new one",
  judges: [waitsForReplacement, rotationCompletes, userDataFollowsKey, logsInWithNewKey],
  consent: 'key',
  async run({ instruments, privateKey, settle }) {
    const { recorder, waits } = instruments;
    const originals = new Set(recorder.all('Machine').map(([key]) => key));
    const phases = (): string =>
      recorder
        .all('Machine')
        .map(([key, { phase }]) => `${key.split('/')[1]} ${phase ?? 'New'}`)
        .join(', ');
    guardPrivateKey(privateKey, instruments.secrets);
    await instruments.as('admin').patch(secrets, privateKeySecret, { stringData: { [privateKeyField]: privateKey } });
    await waits.until('user data with the new key', () => userDataShortfall(recorder)?.reason ?? true);
    await waits.until(
      'the first replacement',
      () => recorder.all('Machine').some(([key]) => !originals.has(key)) || phases(),
    );
    await settle();
    await waits.until('every Machine to be replaced', () => !rotationShortfall(recorder, originals) || phases());
    await settle();
    // It may have been the operator after all, so nothing passes.
    const taken = machineDeletedByOthers(instruments.history.events);
    if (taken) instruments.stop(`a scale-down or a health check may have deleted Machine ${nameOf(taken)}`);
  },
};
