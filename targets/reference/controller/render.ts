import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { hasStatus } from '../../../helpers/kube/client.js';
import { versionOf } from '../../../helpers/kube/objects.js';
import { selects } from '../../../helpers/kube/selectors.js';
import { proxyFilePath } from '../../../helpers/openshift/ignition.js';
import { machineConfigs, pools } from '../../../helpers/openshift/kinds.js';
import { configRoleLabel, controllerConfigName } from '../../../helpers/openshift/names.js';
import type { ControllerConfig, IgnitionFile, MachineConfig, Pool } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { proxyVariables } from '../proxy-variables.js';
import type { Caches } from './caches.js';
import { mergeIgnition } from './merge.js';

function proxyFiles({ spec }: ControllerConfig): IgnitionFile[] {
  const text = proxyVariables(spec.proxy)
    .map(({ name, value }) => `${name}=${value}\n`)
    .join('');
  return text
    ? [
        {
          path: proxyFilePath,
          mode: 0o600,
          overwrite: true,
          contents: { source: `data:;base64,${Buffer.from(text).toString('base64')}` },
        },
      ]
    : [];
}

const firstSeen = new Map<string, MachineConfig>();

/** By name, but a custom pool's own configs come after those that it shares with the workers. */
function sourcesOf(pool: Pool, configs: Iterable<MachineConfig>): MachineConfig[] {
  const rank = ({ metadata }: MachineConfig): string =>
    `${metadata.labels?.[configRoleLabel] === 'worker' ? 0 : 1}${metadata.name}`;
  const sources = [...configs]
    .filter(({ metadata }) => selects(pool.spec.machineConfigSelector, metadata.labels))
    .sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
  if (!has('ignore-edited-config')) return sources;
  for (const source of sources) if (!firstSeen.has(source.metadata.name)) firstSeen.set(source.metadata.name, source);
  return sources.map((source) => firstSeen.get(source.metadata.name) ?? source);
}

const newestVersion = new Map<string, number>();

function inputsOf(pool: Pool, sources: MachineConfig[], controllerConfig: ControllerConfig): unknown[] {
  if (has('hash-generation')) return [controllerConfig.metadata.generation];
  if (has('merge-first-config-only')) return sources.map(({ spec }) => spec);
  if (has('omit-proxy-file')) return proxyFiles(controllerConfig);
  if (!has('hash-newest-version')) return [];
  const { name } = pool.metadata;
  return [newestVersion.set(name, Math.max(newestVersion.get(name) ?? 0, ...sources.map(versionOf))).get(name)];
}

export function render(
  pool: Pool,
  configs: Iterable<MachineConfig>,
  controllerConfig: ControllerConfig,
): MachineConfig {
  const sources = sourcesOf(pool, configs);
  const parts = (has('merge-first-config-only') ? sources.slice(0, 1) : sources).map(({ spec }) => spec ?? {});
  const files = has('omit-proxy-file') ? [] : proxyFiles(controllerConfig);
  const spec = {
    config: mergeIgnition([{ storage: { files } }, ...parts.flatMap(({ config }) => config ?? [])]),
    kernelArguments: parts.flatMap(({ kernelArguments }) => kernelArguments ?? []),
    osImageURL:
      parts.findLast(({ osImageURL }) => osImageURL)?.osImageURL ?? controllerConfig.spec.baseOSContainerImage,
  };
  const inputs = JSON.stringify([spec, ...inputsOf(pool, sources, controllerConfig)]);
  const hash = createHash('sha256').update(inputs).digest('hex').slice(0, 32);
  return { metadata: { name: `rendered-${pool.metadata.name}-${hash}` }, spec };
}

/** Says whether the pool's target was not in place, in which case the rest waits for the next pass. */
export async function syncRendered(api: Api, caches: Caches, pool: Pool): Promise<boolean> {
  const controllerConfig = caches.controllerConfigs.get(controllerConfigName);
  if (!controllerConfig) return true;
  const rendered = render(pool, caches.machineConfigs.values(), controllerConfig);
  const { name } = rendered.metadata;
  const source = sourcesOf(pool, caches.machineConfigs.values()).map(({ metadata }) => ({ name: metadata.name }));
  const isTarget = pool.spec.configuration?.name === name;
  if (!isTarget || !(caches.machineConfigs.has(name) || has('render-only-on-change'))) {
    await api.create(machineConfigs, rendered).catch((error: unknown) => {
      if (!hasStatus(error, 409)) throw error;
    });
  }
  if (isTarget && isDeepStrictEqual(pool.spec.configuration?.source, source)) return false;
  await api.write(pools, pool, { spec: { configuration: { name, source } } });
  log(`pool ${pool.metadata.name} now targets ${name}`);
  return true;
}
