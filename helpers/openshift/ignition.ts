import { gunzipSync } from 'node:zlib';
import type { IgnitionFile, MachineConfig } from './objects.js';

export interface HostFile {
  path: string;
  content: Buffer;
  mode: number;
}

export const sshKeysPath = '/home/core/.ssh/authorized_keys.d/ignition';
export const oldSshKeysPath = '/home/core/.ssh/authorized_keys';
export const unitFolder = '/etc/systemd/system';
/** An administrator's word that the next update may overwrite whatever the host has. */
export const forceFilePath = '/run/machine-config-daemon-force';
export const proxyFilePath = '/etc/mco/proxy.env';

export function contentOf({ contents }: IgnitionFile): Buffer {
  const [, header = '', data = ''] = /^data:([^,]*),(.*)$/s.exec(contents?.source ?? '') ?? [];
  const unescaped = Buffer.from(data)
    .toString('latin1')
    .replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const bytes = Buffer.from(unescaped, header.endsWith(';base64') ? 'base64' : 'latin1');
  return contents?.compression === 'gzip' ? gunzipSync(bytes) : bytes;
}

/** The files, units and drop-ins that a config puts on a host. SSH keys are not among them. */
export function filesOf({ spec }: Partial<MachineConfig>): HostFile[] {
  const config = spec?.config;
  const unitFile = (path: string, text: string | undefined): HostFile[] =>
    text ? [{ path: `${unitFolder}/${path}`, content: Buffer.from(text), mode: 0o644 }] : [];
  return [
    ...(config?.storage?.files ?? []).map((file) => ({
      path: file.path,
      content: contentOf(file),
      mode: file.mode ?? 0o644,
    })),
    ...(config?.systemd?.units ?? []).flatMap(({ name, contents, dropins }) => [
      ...unitFile(name, contents),
      ...(dropins ?? []).flatMap((dropin) => unitFile(`${name}.d/${dropin.name}`, dropin.contents)),
    ]),
  ];
}

export function sshKeysOf({ spec }: Partial<MachineConfig>): string {
  return (spec?.config?.passwd?.users ?? [])
    .flatMap((user) => user.sshAuthorizedKeys ?? [])
    .map((key) => `${key}\n`)
    .join('');
}
