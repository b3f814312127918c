import type { HostKind } from '../harness/host-needs.js';
import { filesOf, oldSshKeysPath, sshKeysOf, sshKeysPath, unitFolder } from '../openshift/ignition.js';
import { annotations, initialAnnotationsPath } from '../openshift/names.js';
import type { MachineConfig } from '../openshift/objects.js';
import type { RootFolder } from '../sandbox/root-folder.js';
import { HostDisk } from './host-disk.js';
import { HostState } from './host-state.js';
import { unitsOfOs } from './units.js';

export interface HostOptions {
  kind: HostKind;
  /** As after the first boot's pivot: a rollback deployment is left, and the SSH keys are in the old place. */
  leftovers?: boolean;
  /** Someone has logged in before the daemon starts. */
  login?: boolean;
  /** Units that its OS has beyond the usual ones. */
  units?: string[];
}

const osRelease: Record<HostKind, string> = {
  rhcos: 'NAME="Red Hat Enterprise Linux CoreOS"\nID="rhel"\nVARIANT_ID=coreos\nVERSION_ID="9.6"\n',
  rhel: 'NAME="Red Hat Enterprise Linux Server"\nID="rhel"\nVARIANT_ID="server"\nVERSION_ID="7.9"\n',
};

const ownUnit = 'nlc-local.service';
const ownKernelArguments = ['root=/dev/fake', 'rw'];

/** What a host has of its own. Some of it lies beside what scenarios manage, where a careless daemon would harm it. */
export function ownPartsOf(kind: HostKind): {
  files: Record<string, string>;
  kernelArguments: string[];
  enabled: string[];
} {
  const files = {
    '/etc/os-release': osRelease[kind],
    // A sandbox has one user id, so core has it too.
    '/etc/passwd': 'core:x:0:0::/home/core:/bin/sh\nroot:x:0:0::/root:/bin/sh\n',
    '/etc/group': 'core:x:0:\nroot:x:0:\n',
    '/etc/hosts': '127.0.0.1 localhost\n',
    '/etc/nlc/local': 'no config manages this\n',
    [`${unitFolder}/${ownUnit}`]: '[Service]\nExecStart=/usr/bin/true\n[Install]\nWantedBy=multi-user.target\n',
    [`${unitFolder}/nlc-a.service.d/local.conf`]: '[Service]\nNice=1\n',
  };
  const enabled = [...unitsOfOs(kind)].flatMap(([name, isEnabled]) => (isEnabled ? name : []));
  return { files, kernelArguments: ownKernelArguments, enabled: [...enabled, ownUnit] };
}

/** Does what Ignition does at a machine's first boot. */
export function provision(
  root: RootFolder,
  config: MachineConfig,
  { kind, leftovers, units = [] }: HostOptions,
): HostState {
  const { name } = config.metadata;
  for (const { path, content, mode } of filesOf(config)) root.write(path, content, mode);
  for (const [path, text] of Object.entries(ownPartsOf(kind).files)) root.write(path, text);
  root.write(leftovers || kind === 'rhel' ? oldSshKeysPath : sshKeysPath, sshKeysOf(config), 0o600);
  root.write(
    initialAnnotationsPath,
    JSON.stringify(annotations({ currentConfig: name, desiredConfig: name, state: 'Done' })),
  );

  const booted = {
    image: config.spec.osImageURL ?? '',
    kernelArguments: [...ownKernelArguments, ...(config.spec.kernelArguments ?? [])],
  };
  const state = new HostState(
    kind,
    booted,
    leftovers ? { ...booted, image: 'registry.invalid/boot-image' } : undefined,
    new HostDisk(root),
  );
  const configured = config.spec.config?.systemd?.units ?? [];
  // A unit that the first config enables and does not bring must have come with the OS.
  for (const unit of [...units, ...configured.flatMap((one) => (one.enabled && !one.contents ? one.name : []))])
    if (!state.enabledUnits.has(unit)) state.enabledUnits.set(unit, false);
  for (const { name: unit, enabled, mask } of [{ name: ownUnit, enabled: true, mask: false }, ...configured]) {
    if (mask) state.units.mask(unit);
    else if (enabled) state.units.enable(unit);
    else if (enabled === false) state.units.disable(unit);
  }
  return state;
}
