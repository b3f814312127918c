import { z } from 'zod';

/** YAML reads an unquoted 8080 or true as no string, but on a command line it is one. */
export const word = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text, a number or a boolean' });

export const object = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string(), namespace: z.string().optional() }),
});
