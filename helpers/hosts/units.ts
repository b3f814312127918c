// systemd's view of a host's unit files. What is enabled or masked is decided by links, as on a real host.
import type { HostKind } from '../harness/host-needs.js';
import { unitFolder } from '../openshift/ignition.js';
import type { HostDisk } from './host-disk.js';

export type UnitState = 'enabled' | 'disabled' | 'static' | 'masked';

const vendorFolder = '/usr/lib/systemd/system';
const vendorText = '[Install]\nWantedBy=multi-user.target\n';
const services = (names: string): string[] => names.split(' ').map((name) => `${name}.service`);

/** The units that come with the OS, and whether its presets enable them. */
export function unitsOfOs(kind: HostKind): Map<string, boolean> {
  const enabled = services('NetworkManager auditd chronyd kubelet sshd systemd-journald systemd-logind');
  const disabled = [...services('crio iscsid kdump rpcbind'), 'multi-user.target', 'network-online.target'];
  const ofCoreOs = services('bootloader-update coreos-update-ca-trust ostree-finalize-staged rpm-ostreed');
  return new Map([
    ...enabled.map((name) => [name, true] as const),
    ...[...disabled, ...(kind === 'rhcos' ? ofCoreOs : [])].map((name) => [name, false] as const),
  ]);
}

export const unitName = (word: string): string =>
  /\.(service|socket|target|timer|path|mount|automount|swap|slice|scope|device)$/.test(word) ? word : `${word}.service`;

const templateOf = (name: string): string => name.replace(/@.*(?=\.)/, '@');

export class Units {
  private readonly presets = new Map<string, boolean>();

  constructor(
    /** Those of the OS, whose files cannot be changed, and whether each is enabled with no link under /etc. */
    private readonly vendor: Map<string, boolean>,
    private readonly disk?: HostDisk,
  ) {}

  get names(): string[] {
    const local = (this.disk?.list(unitFolder) ?? []).filter((name) => name === unitName(name) && this.stateOf(name));
    return [...new Set([...local, ...this.vendor.keys()])].sort();
  }

  having(state: UnitState): string[] {
    return this.names.filter((name) => this.stateOf(name) === state);
  }

  pathOf(name: string): string {
    const local = [name, templateOf(name)].find((file) => this.disk?.exists(`${unitFolder}/${file}`));
    return local ? `${unitFolder}/${local}` : `${vendorFolder}/${templateOf(name)}`;
  }

  /** Undefined when the host has no such unit. */
  stateOf(name: string): UnitState | undefined {
    if (this.disk?.linkTarget(`${unitFolder}/${name}`) === '/dev/null') return 'masked';
    if (this.textOf(name) === undefined) return undefined;
    if (this.vendor.get(name) === true || this.linksTo(name).length > 0) return 'enabled';
    return this.wantedLinks(name).length > 0 ? 'disabled' : 'static';
  }

  textOf(name: string): string | undefined {
    const shipped = this.vendor.has(name) || this.vendor.has(templateOf(name));
    return this.disk?.read(this.pathOf(name)) ?? (shipped ? vendorText : undefined);
  }

  /** The links that enable it now, even if its file is gone. */
  linksTo(name: string): string[] {
    const folders = (this.disk?.list(unitFolder) ?? []).filter((entry) => /\.(wants|requires)$/.test(entry));
    const paths = new Set([...folders.map((folder) => `${unitFolder}/${folder}/${name}`), ...this.wantedLinks(name)]);
    return [...paths].filter((path) => this.disk?.linkTarget(path) !== undefined);
  }

  needsEnabling(name: string): boolean {
    return this.vendor.get(name) !== true && this.wantedLinks(name).some((path) => !this.disk?.exists(path));
  }

  isEnabledByPreset(name: string): boolean {
    return this.presets.get(name) ?? this.vendor.get(name) ?? false;
  }

  enable(name: string): void {
    if (!this.disk) return this.setVendor(name, true);
    for (const path of this.wantedLinks(name)) this.disk.link(path, this.pathOf(name));
  }

  disable(name: string): void {
    this.setVendor(name, false);
    for (const path of this.linksTo(name)) this.disk?.remove(path);
  }

  mask(name: string): void {
    this.disk?.link(`${unitFolder}/${name}`, '/dev/null');
  }

  unmask(name: string): void {
    if (this.stateOf(name) === 'masked') this.disk?.remove(`${unitFolder}/${name}`);
  }

  private setVendor(name: string, enabled: boolean): void {
    if (!this.vendor.has(name)) return;
    this.presets.set(name, this.isEnabledByPreset(name));
    this.vendor.set(name, enabled);
  }

  /** Those that its `[Install]` section asks for. */
  private wantedLinks(name: string): string[] {
    const install = /^\[Install\]\s*$([^[]*)/m.exec(this.textOf(name) ?? '')?.[1] ?? '';
    return [...install.matchAll(/^\s*(WantedBy|RequiredBy|Alias)\s*=(.*)$/gm)].flatMap(([, key, values = '']) =>
      (values.match(/[\w@:.-]+/g) ?? []).map((value) =>
        key === 'Alias'
          ? `${unitFolder}/${value}`
          : `${unitFolder}/${value}.${key === 'WantedBy' ? 'wants' : 'requires'}/${name}`,
      ),
    );
  }
}
