// Who is judged on a live cluster.
import type { Overview } from '../../clusters/existing/survey.js';
import { roles } from '../../helpers/history/events.js';
import type { Plan } from '../../helpers/history/saved-run.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { type InstalledTarget, loadInstalledTarget } from '../../targets/target.js';
import { type Catalogue, judging } from '../catalogue.js';
import { runDefaults } from '../options.js';

export const targetFlags = (name: string | undefined): string[] =>
  name === undefined || name === runDefaults.target ? [] : ['--target', name];

/** What `--target` says, if it is given. */
export function statedTarget(name: string | undefined, catalogue: Catalogue): InstalledTarget | undefined {
  const [, file] = targetFlags(name);
  if (file === undefined) return undefined;
  // Any live scenario can break a safety promise.
  const scenariosOf = (id: string): string[] =>
    [...judging(catalogue.scenarios, id), ...catalogue.liveScenarios].map((scenario) => scenario.id);
  return loadInstalledTarget({
    name: file,
    known: new Map(catalogue.requirements.map(({ id }) => [id, scenariosOf(id)])),
  });
}

/** The cluster gives the version. Only OpenShift's stamp on a rendered config also gives the project and its commit. */
export function liveTarget({ clusterVersion, commit }: Overview, stated: InstalledTarget | undefined): Plan['target'] {
  const version = clusterVersion?.status?.desired?.version;
  const claimed = stated?.identity.commit;
  if (commit && claimed && !commit.startsWith(claimed) && !claimed.startsWith(commit))
    throw new SetupError(
      `The target file has identity.commit ${claimed}, and the cluster runs ${commit}. Correct it, or leave it out.`,
    );
  return {
    name: stated?.name ?? `the installed implementation${version ? ` ${version}` : ''}`,
    identity: {
      ...(commit && { project: 'machine-config-operator' }),
      ...(version && { version }),
      ...stated?.identity,
      ...(commit && { commit }),
    },
    roles: [...roles],
    digests: {},
    expectedFailures: stated?.expectedFailures ?? {},
  };
}
