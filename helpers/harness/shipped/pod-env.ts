import type { V1EnvVar } from '@kubernetes/client-node';
import type { Labels } from '../../kube/objects.js';
import type { PodSources } from './pod-sources.js';

/** `$(NAME)` as a kubelet expands it: `$$` is `$`, and a name that is not set stays as it is. */
export const expand = (text: string, env: Labels): string =>
  text.replace(/\$(?:\$|\(([^)]*)\))/g, (whole, name?: string) =>
    name === undefined ? '$' : Object.hasOwn(env, name) ? (env[name] ?? '') : whole,
  );

async function valueOf(
  { value = '', valueFrom }: V1EnvVar,
  sources: PodSources,
  env: Labels,
): Promise<string | undefined> {
  if (!valueFrom) return expand(value, env);
  const { configMapKeyRef, secretKeyRef } = valueFrom;
  const reference = configMapKeyRef ?? secretKeyRef;
  if (!reference) return sources.downward(valueFrom);
  const entries = await (configMapKeyRef ? sources.configMap(reference) : sources.secret(reference));
  return sources.pick(entries, reference.key, reference)?.toString();
}

/** The container's variables over `given`. Those that the target file sets are not looked up. */
export async function containerEnv(sources: PodSources, given: Labels, own: Labels): Promise<Labels> {
  const env = { ...given };
  for (const { prefix = '', configMapRef, secretRef } of sources.container.envFrom ?? []) {
    const entries = await (configMapRef ? sources.configMap(configMapRef) : sources.secret(secretRef ?? {}));
    for (const [key, value] of Object.entries(entries)) env[prefix + key] = value.toString();
  }
  for (const variable of sources.container.env ?? []) {
    const value = own[variable.name] ?? (await valueOf(variable, sources, env));
    if (value !== undefined) env[variable.name] = value;
  }
  return { ...env, ...own };
}
