import { z } from 'zod';
import { rv, stamp, text } from './event-fields.js';

const names = z.array(z.string());
const deployment = z.object({ image: z.string(), kernelArguments: names });

/** The booted deployment, and a digest of each file. */
const findings = deployment.extend({
  files: z.record(z.string(), z.string()),
  /** Those that are not 0644. */
  modes: z.record(z.string(), z.number()).optional(),
  enabled: names.optional(),
  masked: names.optional(),
  /** A digest of each of core's SSH keys. */
  keys: names.optional(),
  /** What the next boot would bring. */
  staged: deployment.optional(),
});
export type HostFindings = z.infer<typeof findings>;

export const hostEvent = z.object({
  ...stamp,
  type: z.literal('host'),
  node: z.string(),
  what: z.enum(['boot', 'command', 'files', 'login', 'ssh', 'health', 'signal', 'shutdown', 'inspection', 'edit']),
  detail: z.string(),
  effect: z.enum(['read', 'change', 'reboot', 'unknown']).optional(),
  /** The command is a call over D-Bus, and no program. */
  dbus: z.boolean().optional(),
  /** Reads go without, since placing an event costs a request. */
  rv: rv.optional(),
  /** Files changed at some time between this version and `rv`. */
  since: rv.optional(),
  /** At the first boot only. */
  os: text,
  /** The key of an SSH login that was let in. */
  keyHash: text,
  /** Of a command that the host refused, or that was made to fail. */
  exitCode: z.number().optional(),
  /** The scenario made the command fail. */
  injected: z.boolean().optional(),
  /** What was edited by hand: a path, or `deployment`. */
  edited: text,
  found: findings.optional(),
  /** At the first boot: what the host has that came from no config. */
  own: findings.optional(),
});
