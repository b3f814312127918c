import type { Facts } from '../history/facts.js';
import type { Digester } from '../history/own-facts.js';
import type { Secrets } from '../history/secrets.js';
import { contentOf, filesOf, proxyFilePath, sshKeysOf } from './ignition.js';
import type { IgnitionFile, MachineConfig, ProxySettings } from './objects.js';
import { proxyFacts } from './proxy-facts.js';

/** Stands for the digest of a file that cannot be decoded. */
export const undecodable = 'undecodable';

export const keyDigest = (key: string, secrets: Digester): string => secrets.digest(key.trim());

function decoded(file: IgnitionFile): Buffer | undefined {
  try {
    return contentOf(file);
  } catch {
    return undefined;
  }
}

function proxyIn(text: string): ProxySettings {
  const [httpProxy, httpsProxy, noProxy] = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].map(
    (name) => new RegExp(`^\\s*(?:export )?${name}=(["']?)(.*)\\1\\s*$`, 'm').exec(text)?.[2] || undefined,
  );
  return { httpProxy, httpsProxy, noProxy };
}

/** Contents and keys are digested, since a config embeds the pull secret. */
export function configFacts({ metadata, spec }: Partial<MachineConfig>, secrets: Secrets): Facts<'MachineConfig'> {
  const { config, osImageURL, kernelArguments } = spec ?? {};
  const files = (config?.storage?.files ?? []).map((file) => ({ ...file, content: decoded(file) }));
  const unitFiles = filesOf({ spec: { config: config && { ...config, storage: undefined } } });
  const proxyFile = files.find(({ path }) => path === proxyFilePath);
  return {
    image: osImageURL || undefined,
    kernelArguments: kernelArguments ?? [],
    files: Object.fromEntries(
      [...files, ...unitFiles].map(({ path, content }) => [path, content ? secrets.digest(content) : undecodable]),
    ),
    labels: metadata?.labels ?? {},
    unversioned:
      (config?.storage ?? config?.systemd ?? config?.passwd) && !config?.ignition?.version ? true : undefined,
    digest: secrets.digest(JSON.stringify(spec ?? {})),
    modes: Object.fromEntries(files.flatMap(({ path, mode }) => (typeof mode === 'number' ? [[path, mode]] : []))),
    gzipped: files.filter(({ contents }) => contents?.compression === 'gzip').map(({ path }) => path),
    units: Object.fromEntries(
      (config?.systemd?.units ?? []).map(({ name, enabled, mask }) => [
        name,
        { enabled: enabled ?? undefined, mask: mask ?? undefined },
      ]),
    ),
    keys: (sshKeysOf({ spec }).match(/.+/g) ?? []).map((key) => keyDigest(key, secrets)),
    proxy: proxyFile && proxyFacts(proxyIn(String(proxyFile.content ?? '')), secrets),
  };
}
