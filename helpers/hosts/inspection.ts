import type { HostFindings } from '../history/host-event.js';
import { keyDigest } from '../openshift/config-facts.js';
import { oldSshKeysPath, sshKeysPath } from '../openshift/ignition.js';
import type { Digester } from '../history/own-facts.js';
import type { FileTree } from './file-tree.js';
import type { HostDisk } from './host-disk.js';
import type { HostState } from './host-state.js';

/** All that a history keeps of a host's state, as of the tree's last scan. */
export function findingsOn(state: HostState, tree: FileTree, disk: HostDisk, secrets: Digester): HostFindings {
  const keys = [sshKeysPath, oldSshKeysPath].flatMap((path) => disk.read(path)?.match(/^\s*[^#\s].*/gm) ?? []);
  return {
    ...state.booted,
    files: tree.digests,
    modes: tree.unusualModes,
    enabled: state.units.having('enabled'),
    masked: state.units.having('masked'),
    keys: keys.map((key) => keyDigest(key, secrets)),
    staged: state.staged,
  };
}
