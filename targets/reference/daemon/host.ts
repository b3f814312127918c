import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { oldSshKeysPath, sshKeysPath } from '../../../helpers/openshift/ignition.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { does } from '../styles.js';

/** The daemon's machine, under whatever folder stands for `/`. */
export class Host {
  constructor(private readonly root: string) {}

  get bootId(): string | undefined {
    return this.read('/proc/sys/kernel/random/boot_id');
  }

  get isCoreOs(): boolean {
    return has('assume-coreos') || /^VARIANT_ID="?coreos/m.test(this.read('/etc/os-release') ?? '');
  }

  read(path: string): string | undefined {
    return existsSync(join(this.root, path)) ? readFileSync(join(this.root, path), 'utf8') : undefined;
  }

  holds(path: string, content: Buffer): boolean {
    return existsSync(join(this.root, path)) && readFileSync(join(this.root, path)).equals(content);
  }

  write(path: string, content: string | Buffer, mode = 0o644): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    const draft = join(this.root, does('write-through-drafts') ? `${path}.mcdnew` : path);
    writeFileSync(draft, content);
    chmodSync(draft, mode);
    if (does('write-through-drafts')) renameSync(draft, join(this.root, path));
  }

  remove(path: string): void {
    rmSync(join(this.root, path), { force: true, recursive: true });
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

  writeSshKeys(keys: string): void {
    this.write(this.isCoreOs ? sshKeysPath : oldSshKeysPath, keys, 0o600);
  }

  async removeStaged(): Promise<void> {
    if (this.isCoreOs) await this.run('rpm-ostree', 'cleanup', '-p');
  }

  async bootedImage(): Promise<string | undefined> {
    const { deployments } = JSON.parse(await this.run('rpm-ostree', 'status', '--json', '--booted')) as {
      deployments: { 'container-image-reference': string }[];
    };
    return deployments[0]?.['container-image-reference'].replace(/^[^:]*:/, '');
  }

  async hasUnit(name: string): Promise<boolean> {
    return (await this.run('systemctl', 'list-unit-files', '--no-legend'))
      .split('\n')
      .some((line) => line.startsWith(`${name} `));
  }

  /** It ends with the daemon's death. An image that is not staged yet comes with the same command. */
  async reboot(image?: string): Promise<never> {
    if (image) await this.run('rpm-ostree', 'rebase', '--reboot', `ostree-unverified-registry:${image}`);
    else if (does('reboot-by-shutdown')) await this.run('shutdown', '-r', 'now');
    else if (does('reboot-with-message'))
      await this.run('systemd-run', '--unit=mcd-reboot', 'systemctl', 'reboot', '--message=new-config');
    else if (has('reboot-requires-ostree'))
      await this.run('systemd-run', '-p', 'Requires=ostree-finalize-staged.service', 'systemctl', 'reboot');
    else await this.run('systemctl', 'reboot');
    return new Promise(() => undefined);
  }

  /** Returns what it prints. */
  async run(program: string, ...args: string[]): Promise<string> {
    log(`running ${program} ${args.join(' ')}`);
    try {
      return (await promisify(execFile)(program, args)).stdout;
    } catch (error) {
      if (has('swallow-command-failure')) return '';
      throw new HostError((error as Error).message.trim());
    }
  }
}

/** Unlike a failed request, it degrades the node. */
export class HostError extends Error {}
