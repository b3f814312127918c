// The user's kubeconfig files, merged as kubectl merges them. client-node's own loader refuses a name that repeats, an
// empty file and a broken entry that is not used, and knows no `tokenFile`.
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { type FileFormat, readUserFile, statOf } from '../system/user-file.js';
import { kubectlRules, parseYaml } from '../system/yaml-document.js';

const format: FileFormat = {
  noun: 'a kubeconfig',
  remedy: 'Name a kubeconfig.',
  maxBytes: 16 * 1024 * 1024,
  mayBeStream: true,
};

/** To Go, a field that is null or empty is one that is missing. */
const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  schema.nullish().transform((value) => value || undefined);
const text = optional(z.string());
const texts = optional(z.array(z.string()));
const flag = optional(z.boolean());

const clusterSchema = z
  .object({
    server: text,
    'certificate-authority': text,
    'certificate-authority-data': text,
    'insecure-skip-tls-verify': flag,
    'tls-server-name': text,
    'proxy-url': text,
    extensions: optional(z.array(z.object({ name: text, extension: z.unknown().optional() }))),
  })
  .partial();

const userSchema = z
  .object({
    token: text,
    tokenFile: text,
    // client-node's own spelling.
    'token-file': text,
    username: text,
    password: text,
    'client-certificate': text,
    'client-certificate-data': text,
    'client-key': text,
    'client-key-data': text,
    as: text,
    'as-uid': text,
    'as-groups': texts,
    'as-user-extra': optional(z.record(z.string(), z.array(z.string()))),
    'auth-provider': z.unknown(),
    exec: optional(
      z.object({
        apiVersion: text,
        command: z.string(),
        args: texts,
        env: optional(z.array(z.object({ name: z.string(), value: text }))),
        provideClusterInfo: flag,
      }),
    ),
  })
  .partial();

const fileSchema = z.object({
  'current-context': text,
  contexts: optional(z.array(z.object({ name: text, context: optional(z.object({ cluster: text, user: text })) }))),
  clusters: optional(z.array(z.object({ name: text, cluster: optional(clusterSchema) }))),
  users: optional(z.array(z.object({ name: text, user: optional(userSchema) }))),
});
type Content = z.infer<typeof fileSchema>;

export type ClusterEntry = z.infer<typeof clusterSchema>;
export type UserEntry = z.infer<typeof userSchema>;

/** A context with what it names. Its paths are absolute. */
export interface ChosenContext {
  name: string;
  cluster: ClusterEntry & { server: string };
  userName: string | undefined;
  user: UserEntry;
}

function withAbsolutePaths(content: Content, folder: string): Content {
  const absolute = (path: string | undefined): string | undefined => path && resolve(folder, path);
  for (const { cluster } of content.clusters ?? [])
    if (cluster) cluster['certificate-authority'] = absolute(cluster['certificate-authority']);
  for (const { user } of content.users ?? []) {
    if (!user) continue;
    user.tokenFile ??= user['token-file'];
    for (const field of ['tokenFile', 'client-certificate', 'client-key'] as const) user[field] = absolute(user[field]);
    if (user.exec?.command.includes('/')) user.exec.command = resolve(folder, user.exec.command);
  }
  return content;
}

function contentOf(path: string): Content[] {
  if (!statOf(path)) return [];
  const [document] = parseYaml(readUserFile(path, format), path, kubectlRules);
  const parsed = fileSchema.safeParse(document?.value ?? {});
  if (parsed.success) return [withAbsolutePaths(parsed.data, dirname(path))];
  const [issue] = parsed.error.issues;
  throw document?.error(issue?.path ?? [], `${issue?.message.replace('Invalid input: ', '')}.`) ?? parsed.error;
}

/** The first file that has a name wins. */
export function chooseContext(paths: readonly string[], wanted?: string): ChosenContext {
  const files = paths.flatMap(contentOf);
  if (files.length === 0) throw new Error('there is no such file');
  const contexts = files.flatMap((file) => file.contexts ?? []);
  const name = wanted ?? files.map((file) => file['current-context']).find(Boolean);
  const entry = contexts.find((candidate) => candidate.name === name);
  if (!name || !entry)
    throw new Error(
      `${name ? `there is no context ${name}` : 'no context is current'}. Name one with --context: ${[...new Set(contexts.map((context) => context.name))].join(', ') || 'there are none'}`,
    );
  const { cluster } =
    files.flatMap((file) => file.clusters ?? []).find((one) => one.name === entry.context?.cluster) ?? {};
  if (!cluster?.server) throw new Error(`the context ${name} names no cluster that has a server`);
  const { user = {} } = files.flatMap((file) => file.users ?? []).find((one) => one.name === entry.context?.user) ?? {};
  const server = cluster.server.includes('://') ? cluster.server : `http://${cluster.server}`;
  if (!/^https?:/i.test(server) || !URL.canParse(server))
    throw new Error(`the server of the context ${name} is no http or https URL`);
  return { name, cluster: { ...cluster, server }, userName: entry.context?.user, user };
}
