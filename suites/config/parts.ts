// The things that an administrator puts into a MachineConfig.
import { gzipSync } from 'node:zlib';
import { unitFolder } from '../../helpers/openshift/ignition.js';
import type { IgnitionFile, IgnitionUnit, MachineConfig } from '../../helpers/openshift/objects.js';
import { image } from '../../helpers/world/baseline.js';

export interface Part {
  /** What it sets, as a difference names it. */
  subjects: string[];
  file?: IgnitionFile;
  unit?: IgnitionUnit;
  key?: string;
  kernelArgument?: string;
  image?: string;
}

export const encodings = ['percent', 'base64', 'gzip'] as const;

export function file(
  name: string,
  content: string | Buffer,
  { mode, encoding = 'percent' }: { mode?: number; encoding?: (typeof encodings)[number] } = {},
): Part {
  const [path, bytes] = [`/etc/nlc/${name}`, Buffer.from(content)];
  const escaped = bytes
    .toString('latin1')
    .replace(/[^\w.-]/g, (one) => `%${Buffer.from(one, 'latin1').toString('hex')}`);
  const base64 = (encoding === 'gzip' ? gzipSync(bytes) : bytes).toString('base64');
  const source = encoding === 'percent' ? `data:,${escaped}` : `data:;base64,${base64}`;
  const contents = { source, ...(encoding === 'gzip' && { compression: 'gzip' }) };
  return { subjects: [path], file: { path, mode, overwrite: true, contents } };
}

/** With `null` it is neither enabled nor disabled, as a unit that another one starts. */
export function unit(name: string, description: string, enabled: boolean | null = true): Part {
  const service = '[Service]\nType=oneshot\nExecStart=/usr/bin/true\n';
  const contents = `[Unit]\nDescription=${description}\n${service}[Install]\nWantedBy=multi-user.target\n`;
  return { subjects: [name, `${unitFolder}/${name}`], unit: { name, enabled: enabled ?? undefined, contents } };
}

/** For a unit that came with the OS. */
export const osUnit = (name: string, state: Pick<IgnitionUnit, 'enabled' | 'mask'>): Part => ({
  subjects: [name],
  unit: { name, ...state },
});

export const dropIn = (unitName: string, name: string, value: string): Part => ({
  subjects: [`${unitFolder}/${unitName}.d/${name}`],
  unit: { name: unitName, dropins: [{ name, contents: `[Service]\nEnvironment=NLC=${value}\n` }] },
});

/** It is no real key, and lets nobody in. */
export const sshKey = (owner: string): Part => ({
  subjects: ['keys'],
  key: `ssh-ed25519 AAAA${owner} ${owner}@nlc.invalid`,
});

export const kernelArgument = (argument: string): Part => ({ subjects: [argument], kernelArgument: argument });

export const osImage = (name: string): Part => ({ subjects: ['image'], image: image(name) });

export function specOf(...parts: Part[]): MachineConfig['spec'] {
  const units = new Map<string, IgnitionUnit>();
  for (const one of parts.flatMap((part) => part.unit ?? [])) {
    const dropins = [...(units.get(one.name)?.dropins ?? []), ...(one.dropins ?? [])];
    units.set(one.name, { ...units.get(one.name), ...one, ...(dropins.length > 0 && { dropins }) });
  }
  const files = parts.flatMap((part) => part.file ?? []);
  const sshAuthorizedKeys = parts.flatMap((part) => part.key ?? []);
  const kernelArguments = parts.flatMap((part) => part.kernelArgument ?? []);
  return {
    config: {
      ignition: { version: '3.2.0' },
      ...(files.length > 0 && { storage: { files } }),
      ...(units.size > 0 && { systemd: { units: [...units.values()] } }),
      ...(sshAuthorizedKeys.length > 0 && { passwd: { users: [{ name: 'core', sshAuthorizedKeys }] } }),
    },
    ...(kernelArguments.length > 0 && { kernelArguments }),
    osImageURL: parts.findLast((part) => part.image)?.image,
  };
}
