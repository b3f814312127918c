import type { ClusterAccess } from '../helpers/scenario/stage.js';

export interface Cluster {
  access: ClusterAccess;
  stop(): Promise<void>;
}

/** One kind of cluster. A run asks it for a cluster per worker. */
export interface ClusterProvider {
  start(): Promise<Cluster>;
  /** The cluster's own logs, for a run that went wrong. */
  exportLogs?(folder: string): Promise<void>;
}
