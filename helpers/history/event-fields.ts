// Fields that several kinds of event have.
import { z } from 'zod';

export const text = z.string().optional();
/** `seq` counts the events of a history from 0. `ms` is for people only: no verdict depends on it. */
export const stamp = { seq: z.number(), ms: z.number() };
/** A resourceVersion, which places the event among the changes of all objects. */
export const rv = z.number();
