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

const point = { write: writeSchema.optional(), command: text.optional(), nth: z.int().min(1).optional() };
const disturbanceSchema = z.strictObject({ disturbance: z.enum(disturbances), ...point });

/** A disturbance, and where in its step it comes. */
export type PlacedDisturbance = z.infer<typeof disturbanceSchema>;

const scheduleSchema = z.strictObject({
  version: z.literal(1, 'this nlc reads version 1. Upgrade it'),
  workload: text,
  role: z.enum(roles),
  disturbance: z.enum(disturbances).optional(),
  step: text.optional(),
  ...point,
  /** A second disturbance, in the same step. */
  and: disturbanceSchema.optional(),
  breaks: z.array(text).min(1).optional(),
});

/**
 * A workload and at most two disturbances. Each comes at the step's nth such write or host command, or with neither at the
 * step's end.
 */
export type Schedule = z.infer<typeof scheduleSchema>;

export function readSchedule(path: string): YamlFile<Schedule> {
  const file = new YamlFile(path, {
    noun: 'a schedule',
    schema: scheduleSchema,
    remedy: `Name a ${scheduleFile} that nlc explore wrote.`,
  });
  const { disturbance, step, write, command, and } = file.content;
  if (!disturbance && (step ?? write ?? command ?? and)) throw file.error(['disturbance'], 'is missing. Add it.');
  if (disturbance && !step) throw file.error(['step'], 'is missing. Add it.');
  disturbancesOf(file.content).forEach((placed, index) => assertFits(file, index > 0 ? ['and'] : [], placed));
  return file;
}

function assertFits(file: YamlFile<Schedule>, at: string[], { disturbance, write, command }: PlacedDisturbance): void {
  if (write && command)
    throw file.error([...at, 'command'], 'a schedule has one point for each disturbance. Remove it, or the write.');
  if (command && file.content.role !== 'daemon')
    throw file.error([...at, 'command'], 'only a daemon runs host commands. Name a write.');
  if (write?.field && write.verb !== 'update')
    throw file.error([...at, 'write', 'field'], 'only an update is matched by its field. Remove it.');
  if ((write?.to ?? write?.prefix) !== undefined && !write?.field)
    throw file.error([...at, 'write', 'field'], 'is missing. Add it.');
  const fitting: readonly string[] = write ? faultsAtWrite(write) : command ? commandFaults : [];
  if (!isMove(disturbance) && !fitting.includes(disturbance))
    throw file.error(
      [...at, 'disturbance'],
      `${disturbance} needs ${pointNeededBy[disturbance] ?? 'a write'}. Add one.`,
    );
}

export function disturbancesOf({ disturbance, write, command, nth, and }: Schedule): PlacedDisturbance[] {
  return disturbance ? [{ disturbance, write, command, nth }, ...(and ? [and] : [])] : [];
}

/** It changes no request, but sets up a condition that lasts for a while, and that another disturbance can meet. */
export const isCondition = (disturbance: Disturbance): boolean =>
  disturbance === 'stale-watch' || delays.some((delay) => delay === disturbance);

export const scheduleYaml = (schedule: Schedule): string => stringify(scheduleSchema.parse(schedule));

export function describePoint({
  write,
  command,
  nth = 1,
  step,
}: Omit<PlacedDisturbance, 'disturbance'> & Pick<Schedule, 'step'>): string {
  const value = write?.prefix ? `${write.prefix}…` : write?.to;
  const change = write?.field && (value === undefined ? write.field : `${write.field} = ${value}`);
  const resource = [write?.resource, write?.subresource].filter(Boolean).join('/');
  const what = command ?? [write?.verb, resource, write?.key, change].filter(Boolean).join(' ');
  return what ? `${what}${nth > 1 ? ` #${nth}` : ''} in ${step}` : `the end of ${step}`;
}

export function describeSchedule(schedule: Schedule): string {
  const { workload, role, step } = schedule;
  const parts = disturbancesOf(schedule).map(
    (placed) => `${placed.disturbance} at ${describePoint({ ...placed, step })}`,
  );
  return `${workload}:${role} ${parts.join(', and ') || 'undisturbed'}`;
}
