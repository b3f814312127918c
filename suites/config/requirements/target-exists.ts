import { namedIn } from '../../../helpers/openshift/config-model.js';
import { forEvery, requirement } from '../../../helpers/verdicts/requirement.js';
import { targetFollows } from './follows-sources.js';

export const targetExists = requirement({
  id: 'config/target-exists',
  since: 2,
  level: 'extended',
  role: 'controller',
  kind: 'liveness',
  promise: "A pool's target that is deleted comes back.",
  bug: 'https://issues.redhat.com/browse/OCPBUGS-38733',
  check(history) {
    const deletions = history
      .changesOf('MachineConfig')
      .filter(({ before, after }) => before?.digest && !after)
      .flatMap(({ key, rv }) =>
        history
          .at(rv)
          .all('MachineConfigPool')
          .flatMap(([pool, { target }]) => (target === key ? { pool, rv } : [])),
      );
    return forEvery('deleted target', deletions, ({ pool, rv }) =>
      targetFollows(history, pool, namedIn(history.of('object')), rv),
    );
  },
});
