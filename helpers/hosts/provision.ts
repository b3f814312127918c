import type { HostKind } from '../harness/host-needs.js';
import { filesOf, oldSshKeysPath, sshKeysOf, sshKeysPath } from '../openshift/ignition.js';
import { annotations, initialAnnotationsPath } from '../openshift/names.js';
import type { MachineConfig } from '../openshift/objects.js';
import type { RootFolder } from '../sandbox/root-folder.js';
import { HostState } from './host-state.js';

export interface HostOptions {
  kind: HostKind;
  /** As after the first boot's pivot: a rollback deployment is left, and the SSH keys are in the old place. */
  leftovers?: boolean;
  /** Someone has logged in before the daemon starts. */
  login?: boolean;
}

const osRelease: Record<HostKind, string> = {
  rhcos: 'NAME="Red Hat Enterprise Linux CoreOS"\nID="rhel"\nVARIANT_ID=coreos\nVERSION_ID="9.6"\n',
  rhel: 'NAME="Red Hat Enterprise Linux Server"\nID="rhel"\nVARIANT_ID="server"\nVERSION_ID="7.9"\n',
};

/** Does what Ignition does at a machine's first boot. */
export function provision(root: RootFolder, config: MachineConfig, { kind, leftovers }: HostOptions): HostState {
  const { name } = config.metadata;
  for (const { path, content, mode } of filesOf(config)) root.write(path, content, mode);
  root.write('/etc/os-release', osRelease[kind]);
  // A sandbox has one user id, so core has it too.
  root.write('/etc/passwd', 'core:x:0:0::/home/core:/bin/sh\nroot:x:0:0::/root:/bin/sh\n');
  root.write('/etc/group', 'core:x:0:\nroot:x:0:\n');
  root.write('/etc/hosts', '127.0.0.1 localhost\n');
  root.write(leftovers || kind === 'rhel' ? oldSshKeysPath : sshKeysPath, sshKeysOf(config), 0o600);
  root.write(
    initialAnnotationsPath,
    JSON.stringify(annotations({ currentConfig: name, desiredConfig: name, state: 'Done' })),
  );

  const booted = {
    image: config.spec.osImageURL ?? '',
    kernelArguments: ['root=/dev/fake', 'rw', ...(config.spec.kernelArguments ?? [])],
  };
  const state = new HostState(
    kind,
    booted,
    leftovers ? { ...booted, image: 'registry.invalid/boot-image' } : undefined,
  );
  for (const unit of config.spec.config?.systemd?.units ?? []) state.enabledUnits.set(unit.name, unit.enabled === true);
  return state;
}
