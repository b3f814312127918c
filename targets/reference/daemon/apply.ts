// Moves a host from one config to another. Every step can be taken twice, since the daemon may die at any of them.
import { isDeepStrictEqual } from 'node:util';
import { filesOf, sshKeysOf } from '../../../helpers/openshift/ignition.js';
import type { IgnitionUnit, MachineConfig } from '../../../helpers/openshift/objects.js';
import { has } from '../defects.js';
import { does } from '../styles.js';
import type { Host } from './host.js';

const unitsOf = ({ spec }: MachineConfig): IgnitionUnit[] => spec.config?.systemd?.units ?? [];

export function differsInKeysAlone(...configs: [MachineConfig, MachineConfig]): boolean {
  const [old, next] = configs.map(({ spec }) => ({ ...spec, config: { ...spec.config, passwd: undefined } }));
  return isDeepStrictEqual(old, next);
}

/** Files that no service reads, as a node disruption policy would list them. */
export function differsInIdleFilesAlone(...configs: [MachineConfig, MachineConfig]): boolean {
  const [old, next] = configs.map(({ spec }) => {
    const files = spec.config?.storage?.files?.filter(({ path }) => !path.startsWith('/etc/nlc/')) ?? [];
    return { ...spec, config: { ...spec.config, storage: { files } } };
  });
  return isDeepStrictEqual(old, next);
}

/** The first managed file whose content is not the config's. */
export const driftedFile = (host: Host, config: MachineConfig): string | undefined =>
  filesOf(config).find(({ path, content }) => !host.holds(path, content))?.path;

export function writeFiles(host: Host, old: MachineConfig, next: MachineConfig): void {
  const files = filesOf(next);
  const stale = filesOf(old).filter(({ path }) => !files.some((file) => file.path === path));
  for (const { path, content } of does('write-through-drafts') ? filesOf(old) : [])
    host.write(`/etc/machine-config-daemon/orig${path}`, content, 0o600);
  for (const { path } of has('keep-removed-files') ? [] : stale) host.remove(path);
  if (has('remove-whole-folder') && stale.length > 0) host.remove('/etc/nlc');
  for (const { path, content, mode } of files) host.write(path, content, has('world-writable-files') ? 0o666 : mode);
  host.writeSshKeys(has('wipe-ssh-keys') ? '' : sshKeysOf(next));
}

/** Units that the new config no longer decides on go back to what the OS wants, while their files are still there. */
async function releaseUnits(host: Host, old: MachineConfig, next: MachineConfig): Promise<void> {
  for (const { name, enabled, mask } of unitsOf(old)) {
    const successor = unitsOf(next).find((unit) => unit.name === name);
    if (mask && !successor?.mask) await host.run('systemctl', 'unmask', name);
    if (enabled !== undefined && successor?.enabled === undefined && (await host.hasUnit(name)))
      await host.run('systemctl', 'preset', name);
  }
}

export async function applyFiles(host: Host, old: MachineConfig, next: MachineConfig): Promise<void> {
  await releaseUnits(host, old, next);
  writeFiles(host, old, next);
  const changed = unitsOf(next).filter((unit) => !unitsOf(old).some((before) => isDeepStrictEqual(before, unit)));
  for (const { name, enabled, mask, contents } of changed) {
    const isUndecided = enabled === undefined && !has('disable-undecided-units');
    const verb = mask ? 'mask' : isUndecided ? undefined : enabled ? 'enable' : 'disable';
    if (!verb || (has('skip-os-units') && !contents)) continue;
    if (mask || contents || (await host.hasUnit(name))) await host.run('systemctl', verb, name);
  }
}

/** Stages the new config's kernel arguments and image, starting from the booted deployment. Returns an image that it leaves to the reboot. */
export async function stageOs(
  host: Host,
  { spec: old }: MachineConfig,
  { spec: next }: MachineConfig,
): Promise<string | undefined> {
  if (!host.isCoreOs) return undefined;
  await host.removeStaged();
  const [before, after] = [old.kernelArguments ?? [], next.kernelArguments ?? []];
  const remove = has('delete-absent-argument') ? 'delete' : 'delete-if-present';
  const edits = [
    ...before.filter((argument) => !after.includes(argument)).map((argument) => `--${remove}=${argument}`),
    ...after.filter((argument) => !before.includes(argument)).map((argument) => `--append-if-missing=${argument}`),
  ];
  if (edits.length > 0 && !has('skip-kernel-arguments')) await host.run('rpm-ostree', 'kargs', ...edits);
  if (next.osImageURL === old.osImageURL) return undefined;
  if (next.osImageURL === (await host.bootedImage()) && !has('rebase-onto-booted-image')) return undefined;
  if (does('reboot-by-rebase')) return next.osImageURL;
  await host.run('rpm-ostree', 'rebase', `ostree-unverified-registry:${next.osImageURL}`);
  return undefined;
}

export async function rollBack(host: Host, old: MachineConfig, failed: MachineConfig): Promise<void> {
  if (!has('keep-files-of-failed-update')) await applyFiles(host, failed, old);
  if (!has('keep-staged-deployment')) await host.removeStaged();
}
