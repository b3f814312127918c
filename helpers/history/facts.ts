// All that a history keeps of an object, beside what a suite declares. Any other field never reaches the disk.
import { z } from 'zod';
import type { OwnFacts } from './own-facts.js';

const text = z.string().optional();
const count = z.number().optional();
const labels = z.record(z.string(), z.string());
export const selectorSchema = z.object({
  matchLabels: labels.optional(),
  matchExpressions: z
    .array(z.object({ key: z.string(), operator: z.string(), values: z.array(z.string()).optional() }))
    .optional(),
});

/** Passwords are digested, and `noProxy` is sorted, since it is a set. */
const proxy = z.object({ httpProxy: text, httpsProxy: text, noProxy: text });

export const factSchemas = {
  Node: z.object({
    labels,
    ready: z.boolean(),
    unschedulable: z.boolean(),
    /** `key=value:effect` */
    taints: z.array(z.string()),
    currentConfig: text,
    desiredConfig: text,
    state: text,
    reason: text,
    desiredDrain: text,
    lastAppliedDrain: text,
    /** On a pool that builds its own image, a rollout may change only these. */
    currentImage: text,
    desiredImage: text,
    windowsVersion: text,
    keyHash: text,
  }),
  Pod: z.object({
    node: text,
    type: z.enum(['workload', 'daemonset', 'mirror']),
    finished: z.boolean(),
    terminating: z.boolean(),
    labels,
    /** The grace period that it asks for, and the one that it got when it was told to go. */
    graceSeconds: count,
    deletionGraceSeconds: count,
  }),
  PodDisruptionBudget: z.object({ selector: selectorSchema.optional(), disruptionsAllowed: count }),
  MachineConfigPool: z.object({
    nodeSelector: selectorSchema.optional(),
    configSelector: selectorSchema.optional(),
    paused: z.boolean(),
    maxUnavailable: z.union([z.number(), z.string()]).optional(),
    /** `spec.configuration.name` */
    target: text,
    /** The names in `spec.configuration.source`. */
    sources: z.array(z.string()).optional(),
    /** `status.configuration.name` */
    current: text,
    generation: count,
    observedGeneration: count,
    machineCount: count,
    updatedMachineCount: count,
    readyMachineCount: count,
    unavailableMachineCount: count,
    degradedMachineCount: count,
    Updated: text,
    Updating: text,
    Degraded: text,
    NodeDegraded: text,
    /** The messages of those two, where they are True. */
    degradedMessage: text,
  }),
  MachineConfig: z.object({
    image: text,
    kernelArguments: z.array(z.string()),
    /** A digest by path, since a config embeds the pull secret. */
    files: labels,
    labels: labels.optional(),
    /** It has files, units or keys, and no Ignition version by which to read them. */
    unversioned: z.boolean().optional(),
    /** Of its whole `spec`. */
    digest: text,
    /** By path, where a file has one. */
    modes: z.record(z.string(), z.number()).optional(),
    gzipped: z.array(z.string()).optional(),
    units: z.record(z.string(), z.object({ enabled: z.boolean().optional(), mask: z.boolean().optional() })).optional(),
    /** A digest of each SSH key. */
    keys: z.array(z.string()).optional(),
    /** What its proxy file sets. */
    proxy: proxy.optional(),
  }),
  /** Its status. */
  Proxy: proxy,
  ControllerConfig: proxy,
  /** The proxy variables of the daemon's container, and no others. */
  DaemonSet: proxy,
  /** The same of the controller's container. */
  Deployment: proxy,
  ClusterOperator: z.object({ Available: text, Degraded: text, AvailableReason: text, DegradedReason: text }),
  Machine: z.object({
    /** The key of the MachineSet that owns it. */
    set: text,
    phase: text,
    node: text,
    deleting: z.boolean(),
    windows: z.boolean(),
    /** It asks the Machine API not to drain its node. */
    skipsDrain: z.boolean().optional(),
  }),
  Secret: z.object({
    digest: z.string(),
    /** Of the private key's public half, or of the public keys in the user data. */
    keyHashes: z.array(z.string()),
  }),
  MachineSet: z.object({ replicas: z.number() }),
};

export type KindName = keyof typeof factSchemas;
export type Facts<K extends KindName = KindName> = z.infer<(typeof factSchemas)[K]>;
export type NodeFacts = Facts<'Node'>;
export type PodFacts = Facts<'Pod'>;
export type ProxyFacts = Facts<'Proxy'>;
export type PoolFacts = Facts<'MachineConfigPool'>;

/** The cluster at one moment. */
export interface Snapshot {
  get<K extends KindName>(kind: K, key: string): Facts<K> | undefined;
  get<F extends object>(kind: OwnFacts<F>, key: string): F | undefined;
  all<K extends KindName>(kind: K): [string, Facts<K>][];
  all<F extends object>(kind: OwnFacts<F>): [string, F][];
}
