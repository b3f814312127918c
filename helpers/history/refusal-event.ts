import { z } from 'zod';
import { stamp, text } from './event-fields.js';

/** So that a target that retries in a tight loop does not fill its history. */
export const mostRefusals = 2000;

/** A conflict, and an eviction that a budget blocks, are part of any rollout. Their request says all that there is. */
export const isRoutineStatus = (status: number): boolean => status === 409 || status === 429;

/** The API server refused a request of the target, for any kind or path. It explains verdicts, and decides none. */
export const refusalEvent = z.object({
  ...stamp,
  type: z.literal('refusal'),
  actor: z.string(),
  method: z.string(),
  /** Without the query. */
  path: z.string(),
  /** The object that the path names. */
  key: text,
  status: z.number(),
  /** The server's own. */
  message: text,
  /** A 404 that is about the path, and not about an object that is missing. */
  unknownPath: z.boolean().optional(),
});
