import { stringify } from 'yaml';
import { z } from 'zod';
import { roles } from '../../helpers/history/events.js';
import { YamlFile } from '../../helpers/system/yaml-file.js';
import { type Move, moves } from '../../helpers/world/workload.js';

export const scheduleFile = 'schedule.yaml';

const writeFaults = ['timeout-before-commit', 'timeout-after-commit', 'stale-watch', 'kill'] as const;
const commandFaults = ['fail-command', 'kill'] as const;
/** Another party takes its time to answer a write. */
const delays = ['slow-pod', 'slow-acknowledgement'] as const;
const disturbances = [...writeFaults, ...commandFaults, ...delays, ...moves] as const;
export type Disturbance = (typeof disturbances)[number];

export const isMove = (disturbance: Disturbance): disturbance is Move => moves.some((move) => move === disturbance);

const text = z.string().min(1);

const writeSchema = z.strictObject({
  /** `update` stands for a patch and an apply too. */
  verb: z.enum(['create', 'update', 'delete', 'deletecollection']),
  resource: text,
  subresource: text.optional(),
  key: text.optional(),
  field: text.optional(),
  to: z.union([z.boolean(), z.string()]).optional(),
  prefix: text.optional(),
});
export type Write = z.infer<typeof writeSchema>;

/** What can be done to a write, apart from a move. */
export function faultsAtWrite({ verb, resource, subresource, field }: Write): Disturbance[] {
  if (resource === 'pods' && (verb === 'delete' || subresource === 'eviction')) return [...writeFaults, 'slow-pod'];
  return field === 'desiredDrain' ? [...writeFaults, 'slow-acknowledgement'] : [...writeFaults];
}

const pointNeededBy: Partial<Record<Disturbance, string>> = {
  'fail-command': 'a command',
  'slow-pod': 'a write that evicts or deletes a pod',
  'slow-acknowledgement': 'a write of desiredDrain',
};

const scheduleSchema = z.strictObject({
  version: z.literal(1, 'this nlc reads version 1. Upgrade it'),
  workload: text,
  role: z.enum(roles),
  disturbance: z.enum(disturbances).optional(),
  step: text.optional(),
  write: writeSchema.optional(),
  command: text.optional(),
  nth: z.int().min(1).optional(),
  breaks: z.array(text).min(1).optional(),
});

/**
 * A workload and at most one disturbance. It comes at the step's nth such write or host command, or with neither at the
 * step's end.
 */
export type Schedule = z.infer<typeof scheduleSchema>;

export function readSchedule(path: string): YamlFile<Schedule> {
  const file = new YamlFile(path, {
    noun: 'a schedule',
    schema: scheduleSchema,
    remedy: `Name a ${scheduleFile} that nlc explore wrote.`,
  });
  const { disturbance, step, write, command } = file.content;
  if (write && command) throw file.error(['command'], 'a schedule has one point. Remove it, or the write.');
  if (command && file.content.role !== 'daemon')
    throw file.error(['command'], 'only a daemon runs host commands. Name a write.');
  if (!disturbance && (step ?? write ?? command)) throw file.error(['disturbance'], 'is missing. Add it.');
  if (disturbance && !step) throw file.error(['step'], 'is missing. Add it.');
  if (write?.field && write.verb !== 'update')
    throw file.error(['write', 'field'], 'only an update is matched by its field. Remove it.');
  if ((write?.to ?? write?.prefix) !== undefined && !write?.field)
    throw file.error(['write', 'field'], 'is missing. Add it.');
  const fitting: readonly string[] = write ? faultsAtWrite(write) : command ? commandFaults : [];
  if (disturbance && !isMove(disturbance) && !fitting.includes(disturbance))
    throw file.error(['disturbance'], `${disturbance} needs ${pointNeededBy[disturbance] ?? 'a write'}. Add one.`);
  return file;
}

export const scheduleYaml = (schedule: Schedule): string => stringify(scheduleSchema.parse(schedule));

export function describePoint({ write, command, nth = 1, step }: Schedule): string {
  const value = write?.prefix ? `${write.prefix}…` : write?.to;
  const change = write?.field && (value === undefined ? write.field : `${write.field} = ${value}`);
  const resource = [write?.resource, write?.subresource].filter(Boolean).join('/');
  const what = command ?? [write?.verb, resource, write?.key, change].filter(Boolean).join(' ');
  return what ? `${what}${nth > 1 ? ` #${nth}` : ''} in ${step}` : `the end of ${step}`;
}

export function describeSchedule(schedule: Schedule): string {
  const { workload, role, disturbance } = schedule;
  return `${workload}:${role} ${disturbance ? `${disturbance} at ${describePoint(schedule)}` : 'undisturbed'}`;
}
