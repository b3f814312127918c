import { z } from 'zod';
import { roles } from '../helpers/history/events.js';
import { dialectSchema } from './dialect-schema.js';
import { durationMs, durationPattern, settleFloorMs } from './duration.js';
import { object, word } from './schema-parts.js';

const durationHint = 'expected a duration with its unit, such as 500ms, 2s or 3m';
const duration = z
  .string({ error: durationHint })
  .regex(durationPattern, { error: durationHint, abort: true })
  .refine(
    (text) => durationMs(text) >= settleFloorMs,
    `must be at least ${settleFloorMs}ms, or a target that is merely slow would be misjudged`,
  )
  .refine((text) => durationMs(text) <= 6 * 3_600_000, 'must be at most 6h');

const timing = z.strictObject({
  settle: duration
    .optional()
    .describe('How long the target may take to react. "Nothing happened" counts only after it.'),
  progress: duration.optional().describe('How long the target may go without progress before a wait expires.'),
  recovery: duration.optional().describe('Takes the place of progress in scenarios that inject API faults.'),
});

const command = z
  .array(word, { error: 'expected a list such as [program, argument, ...]' })
  .min(1, 'must name a program');

/** Also as "3" or 3.0, which reach the schema as text. */
const wholeNumber = (schema: z.ZodInt): z.ZodType<number> =>
  z.preprocess((value) => (typeof value === 'string' && /^\d+(\.0+)?$/.test(value) ? Number(value) : value), schema);

const pattern = z.string().refine((source) => {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}, 'is not a regular expression');

const variable = z.union(
  [
    word,
    z.null(),
    z.strictObject({
      default: word.optional(),
      path: z.boolean().optional().describe('The value is a path, even without a leading ./'),
      secret: z.boolean().optional().describe('The value is kept out of logs and reports.'),
      command: command.optional().describe('Its output is the value.'),
      match: pattern.optional().describe("The first group of this expression is taken from the command's output."),
      description: z.string().optional(),
    }),
  ],
  { error: 'expected a value, null, or a mapping with default, path, secret, command, match or description' },
);

const absolutePath = z.string().startsWith('/', 'must be an absolute path');

const sandbox = z.union(
  [
    z.boolean(),
    z.strictObject({
      mounts: z
        .array(z.string())
        .optional()
        .describe('Files and folders of this machine to show read-only, each under its own path.'),
      capabilities: z.array(z.string().regex(/^CAP_[A-Z_]+$/, 'expected a name such as CAP_SYS_CHROOT')).optional(),
    }),
  ],
  { error: 'expected true, false, or a mapping with mounts and capabilities' },
);

const host = z.strictObject({
  kinds: z
    .array(z.enum(['rhcos', 'rhel']))
    .min(1)
    .optional()
    .describe('The systems that the daemon supports. Both by default.'),
  drainsItself: z.boolean().optional().describe('The daemon drains its node without the controller.'),
  ownState: z
    .array(absolutePath)
    .optional()
    .describe('Where the daemon keeps its own state. Writing there is no change of the host.'),
  units: z
    .array(z.string().regex(/^[\w@:.-]+\.[a-z]+$/, 'expected the whole name of a unit, such as agent.service'))
    .optional()
    .describe('Units that the OS must have beyond the usual ones. They start out disabled.'),
  commands: z
    .array(
      z.strictObject({
        program: z.string().regex(/^([^/]+|\/.*[^/])$/, 'expected a name, or an absolute path'),
        args: pattern.optional().describe('Matched against the arguments, joined by spaces.'),
        effect: z.enum(['read', 'change', 'reboot']),
        once: z
          .boolean()
          .optional()
          .describe('It has its effect the first time on a host, and is a read from then on.'),
        stdout: z.string().optional(),
        stderr: z.string().optional(),
        exitCode: wholeNumber(z.int().min(0).max(255)).optional(),
      }),
    )
    .optional()
    .describe('Further executors and their answers. The first that matches wins, also over a built-in one.'),
});

const windowsHost = z.strictObject({
  version: word.optional().describe('The version annotation of a node that this operator has configured.'),
  commands: z
    .array(
      z.strictObject({
        match: pattern,
        stdout: z.string().optional(),
        exitCode: wholeNumber(z.int().min(0)).optional(),
        registersNode: z.boolean().optional(),
        labels: z.record(z.string(), z.string()).optional(),
        annotations: z.record(z.string(), z.string()).optional(),
        copies: z
          .strictObject({ from: z.string(), to: z.string() })
          .optional()
          .describe("From then on, one of the Node's annotations is copied to another."),
      }),
    )
    .optional()
    .describe("Answers to SSH commands, and what they do to the host's Node. The first that matches wins."),
});

const role = z.strictObject({
  windowsHost: windowsHost.optional().describe('For the windows role.'),
  sandbox: sandbox
    .optional()
    .describe('On by default for a daemon, which may turn it off only if it honours ${hostRoot}.'),
  host: host.optional().describe('For the daemon.'),
  workload: z
    .string()
    .regex(/^[A-Za-z]+\/.+$/, 'expected Deployment/NAME or DaemonSet/NAME')
    .optional()
    .describe('The Deployment or DaemonSet in the manifests that the role is taken from.'),
  container: z.string().optional().describe("Which of the workload's containers. The first by default."),
  image: z
    .string()
    .min(1)
    .optional()
    .describe(
      'An OCI layout, an archive from docker save, or the name of an image. It becomes the root of the sandbox.',
    ),
  serviceAccount: z
    .string()
    .regex(/^([^/]+\/[^/]+|\$\{.+\})$/, 'expected NAMESPACE/NAME')
    .optional()
    .describe('The role has the rights of this account. With none it has every right.'),
  replicas: wholeNumber(z.int().min(1)).optional().describe('With two or more, the hand-over between two is judged.'),
  servingCertificate: z
    .string()
    .min(1)
    .optional()
    .describe('A folder that gets tls.crt and tls.key: a relative one in ${folder}, an absolute one in the sandbox.'),
  command: command.optional(),
  args: z.array(word).optional().describe('Follow the command, in place of those of the workload or the image.'),
  env: z.record(z.string(), word).optional(),
  timing: timing.optional(),
  files: z
    .record(z.string(), z.string())
    .optional()
    .describe(
      'Written before the role starts: a relative path in ${folder}, an absolute one in its sandbox or on its host.',
    ),
  objects: z
    .array(object)
    .optional()
    .describe('Created before this role starts, or merged into the objects that exist.'),
  locks: z
    .array(
      z.strictObject({ apiVersion: z.string(), kind: z.string(), namespace: z.string().optional(), name: z.string() }),
    )
    .optional()
    .describe('Deleted when the process dies, so that its successor need not wait for them to expire.'),
  reportedVersion: z
    .string()
    .regex(/^v\d+\.\d+\.\d+/, 'expected a version such as v1.34.0')
    .optional()
    .describe('What /version tells this role.'),
});

const targetFields = z.strictObject(
  {
    $schema: z.string().optional(),
    version: z.literal(1, {
      error: ({ input }) =>
        typeof input === 'number' && input > 1
          ? 'is newer than this nlc, which reads version 1. Upgrade nlc'
          : 'must be 1',
    }),
    name: z.string().min(1).optional().describe('In a file that extends another, its own file name by default.'),
    extends: z.string().optional().describe('A built-in target, or a target file relative to this one.'),
    identity: z
      .strictObject({
        organization: word.optional(),
        project: word.optional(),
        url: word.optional(),
        version: word.optional(),
        commit: word.optional(),
        contact: word.optional(),
      })
      .optional(),
    variables: z.record(z.string(), variable).optional(),
    roles: z
      .strictObject(
        Object.fromEntries(roles.map((name) => [name, role.nullable().optional()])) as Record<
          (typeof roles)[number],
          z.ZodOptional<z.ZodNullable<typeof role>>
        >,
      )
      .optional(),
    manifests: z
      .array(z.string().min(1))
      .optional()
      .describe('Files and folders of Kubernetes objects, which are applied before any role starts.'),
    digests: z
      .array(z.string().min(1))
      .optional()
      .describe('Further files and folders whose SHA-256 the certificate gives, and that nlc dev watches.'),
    timing: timing.optional(),
    kinds: z
      .array(
        z.strictObject({
          apiVersion: z.string().regex(/^[a-z0-9.-]+\/v\w+$/, 'expected GROUP/VERSION'),
          kind: z.string(),
          plural: z.string().optional(),
          namespaced: z.boolean().optional(),
        }),
      )
      .optional()
      .describe("Custom kinds that the target needs beyond the protocol's."),
    objects: z
      .array(object)
      .optional()
      .describe('Created before any role starts, or merged into the objects that exist.'),
    expectedFailures: z
      .record(
        z.string(),
        z.union(
          [
            z.string(),
            z.null(),
            z.strictObject({ reason: z.string(), scenarios: z.array(z.string()).min(1).optional() }),
          ],
          { error: 'expected a reason, or a mapping with reason and scenarios' },
        ),
      )
      .optional(),
    claims: z
      .array(z.string())
      .optional()
      .describe('The profiles that the implementation claims. They must run and pass for exit code 0.'),
    dialect: dialectSchema.optional().describe("The operator's own way to ask for a drain and to report on it."),
    defects: command.optional().describe('Prints the defects that ${defect} can switch on, as JSON.'),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'expected a mapping with version, name and roles' : undefined) },
);

export const targetSchema = targetFields.refine((file) => file.name ?? file.extends, { path: ['name'] });

export type TargetFile = z.infer<typeof targetSchema>;
export type RoleEntry = z.infer<typeof role>;
export type VariableEntry = z.infer<typeof variable>;

export function targetJsonSchema(): object {
  const schema = z.toJSONSchema(targetSchema, {
    target: 'draft-7',
    // Such a field only holds anchors.
    override({ jsonSchema }) {
      if (jsonSchema.additionalProperties === false) jsonSchema.patternProperties = { '^x-': {} };
    },
  });
  return { ...schema, title: 'nlc target file' };
}
