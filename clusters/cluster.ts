import type { ClusterAccess, Need } from '../helpers/harness/env.js';

export interface Cluster {
  access: ClusterAccess;
  stop(): Promise<void>;
}

/** One kind of cluster: local, kind, or the user's own. */
export interface ClusterProvider<C = Cluster> {
  /** The needs of scenarios that it meets. */
  abilities: readonly Need[];
  /** A run in the lab asks for one cluster for each worker. */
  start(): Promise<C>;
  /** The cluster's own logs, for a run that went wrong. */
  exportLogs?(folder: string): Promise<void>;
}
