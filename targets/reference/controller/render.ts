import { createHash } from 'node:crypto';
import { hasStatus } from '../../../helpers/kube/client.js';
import { selects } from '../../../helpers/kube/selectors.js';
import { machineConfigs, pools } from '../../../helpers/openshift/kinds.js';
import { controllerConfigName } from '../../../helpers/openshift/names.js';
import type { ControllerConfig, IgnitionFile, MachineConfig, Pool } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { proxyVariables } from '../proxy-variables.js';
import type { Caches } from './caches.js';

/** Of entries with one name, the last wins. */
function lastOfEach<T>(entries: T[], name: (entry: T) => string): T[] {
  return [...new Map(entries.map((entry) => [name(entry), entry])).values()];
}

function proxyFiles({ spec }: ControllerConfig): IgnitionFile[] {
  const text = proxyVariables(spec.proxy)
    .map(({ name, value }) => `${name}=${value}\n`)
    .join('');
  return text
    ? [
        {
          path: '/etc/mco/proxy.env',
          mode: 0o600,
          overwrite: true,
          contents: { source: `data:;base64,${Buffer.from(text).toString('base64')}` },
        },
      ]
    : [];
}

export function render(
  pool: Pool,
  configs: Iterable<MachineConfig>,
  controllerConfig: ControllerConfig,
): MachineConfig {
  const parts = [...configs]
    .filter(({ metadata }) => selects(pool.spec.machineConfigSelector, metadata.labels))
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
    .map(({ spec }) => spec);
  const files = [...proxyFiles(controllerConfig), ...parts.flatMap(({ config }) => config?.storage?.files ?? [])];
  const units = parts.flatMap(({ config }) => config?.systemd?.units ?? []);
  const sshAuthorizedKeys = parts
    .flatMap(({ config }) => config?.passwd?.users ?? [])
    .flatMap((user) => user.sshAuthorizedKeys ?? []);
  const spec = {
    config: {
      ignition: { version: '3.2.0' },
      storage: { files: lastOfEach(files, ({ path }) => path) },
      systemd: { units: lastOfEach(units, ({ name }) => name) },
      passwd: { users: sshAuthorizedKeys.length > 0 ? [{ name: 'core', sshAuthorizedKeys }] : [] },
    },
    kernelArguments: parts.flatMap(({ kernelArguments }) => kernelArguments ?? []),
    osImageURL:
      parts.findLast(({ osImageURL }) => osImageURL)?.osImageURL ?? controllerConfig.spec.baseOSContainerImage,
  };
  const inputs = has('hash-generation') ? [spec, controllerConfig.metadata.generation] : spec;
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 32);
  return { metadata: { name: `rendered-${pool.metadata.name}-${hash}` }, spec };
}

/** Says whether the pool's target was not in place, in which case the rest waits for the next pass. */
export async function syncRendered(api: Api, caches: Caches, pool: Pool): Promise<boolean> {
  const controllerConfig = caches.controllerConfigs.get(controllerConfigName);
  if (!controllerConfig) return true;
  const rendered = render(pool, caches.machineConfigs.values(), controllerConfig);
  const { name } = rendered.metadata;
  if (pool.spec.configuration?.name === name) return false;
  await api.create(machineConfigs, rendered).catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
  });
  await api.write(pools, pool, { spec: { configuration: { name } } });
  log(`pool ${pool.metadata.name} now targets ${name}`);
  return true;
}
