import { type History, lastUpTo, madeBy } from '../../../helpers/history/history.js';
import { keySaves, nameOf } from '../../../helpers/openshift/windows.js';
import { fail, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';
import { type Deletion, deletionsIn, newKeys, wasConfigured } from './rotations.js';

/** Whether the cluster has had another readable key than the Machine's since the Machine was configured. */
function hasCause(history: History, { rv, before }: Deletion): boolean {
  if (!wasConfigured(history, before, rv)) return true;
  const configured = history.changesOf('Node', before.node).find(({ after }) => after?.keyHash);
  const keys = newKeys(history).filter((key) => key.rv < rv);
  const since = [lastUpTo(keys, configured?.rv ?? 0), ...keys.filter((key) => key.rv > (configured?.rv ?? 0))];
  return since.some((key) => key && key.after?.keyHashes[0] !== configured?.after?.keyHash);
}

export const deletesOnlyForCause = requirement({
  id: 'windows/deletes-only-for-cause',
  level: 'core',
  role: 'windows',
  kind: 'safety',
  promise: 'The same key saved again, or an unreadable one, deletes nothing; Linux Machines are never touched.',
  check(history) {
    const linux = history
      .changesOf('Machine')
      .find((change) => change.before?.windows === false && madeBy(change, 'windows'));
    if (linux)
      return fail(`the Linux Machine ${nameOf(linux.key)} was touched`, {
        event: linux.event,
        note: 'not a Windows Machine',
      });
    const saves = keySaves(history);
    const deletions = deletionsIn(history);
    const needless = deletions.find((deletion) => !hasCause(history, deletion));
    if (needless) {
      const save = lastUpTo(saves, needless.rv);
      const what = save?.after?.keyHashes[0] ? 'the same key' : 'no readable key';
      return fail(
        `Machine ${nameOf(needless.key)} was deleted although the key had not changed`,
        save && { event: save.event, note: what },
        { event: needless.event, note: 'no cause' },
      );
    }
    const real = newKeys(history);
    const idle = saves.filter(
      (save, index) =>
        !real.includes(save) &&
        history.of('settled').some(({ since, rv }) => since >= save.rv && rv < (saves[index + 1]?.rv ?? Infinity)),
    );
    if (new Set(idle.map(({ after }) => after?.keyHashes.length)).size < 2)
      return inconclusive('it was not watched after both the same key and an unreadable one');
    return deletions.length > 0
      ? pass('it deleted Machines for a new key, and for nothing else')
      : inconclusive('it deleted nothing for a new key either');
  },
});
