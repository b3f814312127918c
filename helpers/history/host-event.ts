import { z } from 'zod';
import { rv, stamp, text } from './event-fields.js';

export const hostEvent = z.object({
  ...stamp,
  type: z.literal('host'),
  node: z.string(),
  what: z.enum(['boot', 'command', 'files', 'login', 'ssh', 'health', 'signal', 'shutdown', 'inspection']),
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
  found: z
    .object({ image: z.string(), kernelArguments: z.array(z.string()), files: z.record(z.string(), z.string()) })
    .optional(),
});
