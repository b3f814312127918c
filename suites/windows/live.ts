import { machineDeletedByOthers } from '../../helpers/harness/live/deletions.js';
import type { Facts } from '../../helpers/history/facts.js';
import { secrets } from '../../helpers/kube/kinds.js';
import { privateKeySecret } from '../../helpers/openshift/names.js';
import { guardPrivateKey } from '../../helpers/openshift/secret-facts.js';
import { privateKeyField } from '../../helpers/openshift/ssh-keys.js';
import { nameOf, rotationShortfall, userDataShortfall } from '../../helpers/openshift/windows.js';
import type { LiveWorld } from '../../helpers/world/live/world.js';
import { scenario } from '../../helpers/world/scenario.js';
import { logsInWithNewKey } from './requirements/logs-in-with-new-key.js';
import { rotationCompletes } from './requirements/rotation-completes.js';
import { userDataFollowsKey } from './requirements/user-data-follows-key.js';
import { waitsForReplacement } from './requirements/waits-for-replacement.js';

// Not journalled, and never undone: the old key would replace every Machine again.
export const keyRotated = scenario<LiveWorld>("the key is rotated to the user's new one", {
  id: 'windows/live-the-key-is-rotated',
  judges: [waitsForReplacement, rotationCompletes, userDataFollowsKey, logsInWithNewKey],
  consent: 'key',
  async run({ recording, privateKey, settle }) {
    const { recorder, waits } = recording;
    const originals = new Set(recorder.all('Machine').map(([key]) => key));
    const phases = (): string =>
      recorder
        .all('Machine')
        .map(([key, { phase }]) => `${key.split('/')[1]} ${phase ?? 'New'}`)
        .join(', ');
    guardPrivateKey(privateKey, recording.secrets);
    await recording.as('admin').patch(secrets, privateKeySecret, { stringData: { [privateKeyField]: privateKey } });
    await waits.until('user data with the new key', () => userDataShortfall(recorder)?.reason ?? true);
    // Only a set of two or more has a next deletion to wait with.
    const paced = recorder
      .all('Machine')
      .flatMap(([, { set = '' }]) => ((recorder.get('MachineSet', set)?.replicas ?? 0) > 1 ? set : []));
    const isReplacement = ([key, { set = '' }]: [string, Facts<'Machine'>]): boolean =>
      !originals.has(key) && (paced.length === 0 || paced.includes(set));
    await waits.until('the first replacement', () => recorder.all('Machine').some(isReplacement) || phases());
    await settle();
    await waits.until('every Machine to be replaced', () => !rotationShortfall(recorder, originals) || phases());
    await settle();
    // It may have been the operator after all, so nothing passes.
    const taken = machineDeletedByOthers(recording.history.events);
    if (taken) recording.stop(`a scale-down or a health check may have deleted Machine ${nameOf(taken)}`);
  },
});
