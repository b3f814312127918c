import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { filesOf, oldSshKeysPath, sshKeysOf, sshKeysPath } from '../../../helpers/openshift/ignition.js';
import type { MachineConfig } from '../../../helpers/openshift/objects.js';
import { has } from '../defects.js';
import { log } from '../loop.js';

/** The daemon's machine, under whatever folder stands for `/`. */
export class Host {
  constructor(private readonly root: string) {}

  get bootId(): string | undefined {
    return this.read('/proc/sys/kernel/random/boot_id');
  }

  private get isCoreOs(): boolean {
    return has('assume-coreos') || /^VARIANT_ID="?coreos/m.test(this.read('/etc/os-release') ?? '');
  }

  read(path: string): string | undefined {
    return existsSync(join(this.root, path)) ? readFileSync(join(this.root, path), 'utf8') : undefined;
  }

  write(path: string, content: string | Buffer, mode = 0o644): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
    chmodSync(join(this.root, path), mode);
  }

  remove(path: string): void {
    rmSync(join(this.root, path), { force: true });
  }

  async removeRollback(): Promise<void> {
    if (this.isCoreOs) await this.run('rpm-ostree', 'cleanup', '-r');
  }

  moveSshKeys(): void {
    const keys = this.isCoreOs ? this.read(oldSshKeysPath) : undefined;
    if (keys === undefined) return;
    this.write(sshKeysPath, keys, 0o600);
    this.remove(oldSshKeysPath);
  }

  writeFiles(old: MachineConfig, next: MachineConfig): void {
    const files = filesOf(next);
    for (const { path } of filesOf(old)) if (!files.some((file) => file.path === path)) this.remove(path);
    for (const { path, content, mode } of files) this.write(path, content, mode);
    this.write(this.isCoreOs ? sshKeysPath : oldSshKeysPath, sshKeysOf(next), 0o600);
  }

  /** Everything but the files. Running it twice does no harm. */
  async stage({ spec: old }: MachineConfig, { spec: next }: MachineConfig): Promise<void> {
    const units = (next.config?.systemd?.units ?? []).filter(({ enabled }) => enabled).map(({ name }) => name);
    if (units.length > 0) await this.run('systemctl', 'enable', ...units);
    if (!this.isCoreOs) return;
    const [before, after] = [old.kernelArguments ?? [], next.kernelArguments ?? []];
    const edits = [
      ...before.filter((argument) => !after.includes(argument)).map((argument) => `--delete-if-present=${argument}`),
      ...after.filter((argument) => !before.includes(argument)).map((argument) => `--append-if-missing=${argument}`),
    ];
    if (edits.length > 0 && !has('skip-kernel-arguments')) await this.run('rpm-ostree', 'kargs', ...edits);
    if (next.osImageURL !== old.osImageURL)
      await this.run('rpm-ostree', 'rebase', `ostree-unverified-registry:${next.osImageURL}`);
  }

  /** It ends with the daemon's death. */
  async reboot(): Promise<never> {
    await this.run('systemctl', 'reboot');
    return new Promise(() => undefined);
  }

  private async run(program: string, ...args: string[]): Promise<void> {
    log(`running ${program} ${args.join(' ')}`);
    await promisify(execFile)(program, args).catch((error: Error) => {
      throw new HostError(error.message.trim());
    });
  }
}

/** Unlike a failed request, it degrades the node. */
export class HostError extends Error {}
