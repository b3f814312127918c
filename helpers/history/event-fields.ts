// Fields that several kinds of event have.
import { z } from 'zod';

export const text = z.string().optional();
/**
 * `seq` counts the events of a history from 0. `logged` gives the number of lines of each log that has grown since the
 * event before. It and `ms` are for people only: no verdict depends on them.
 */
export const stamp = { seq: z.number(), ms: z.number(), logged: z.record(z.string(), z.number()).optional() };
/** A resourceVersion, which places the event among the changes of all objects. */
export const rv = z.number();
