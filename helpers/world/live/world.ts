import type { Recording } from '../../harness/recording.js';
import type { LiveEgressProxy } from './egress-proxy.js';
import type { OwnPool } from './own-pool.js';
import type { Refusals } from './refusals.js';

/** What a live scenario is handed. Every change through it is journalled first, but for those of `recording.as`. */
export interface LiveWorld {
  recording: Recording;
  pool: OwnPool;
  refusals: Refusals;
  proxy: LiveEgressProxy;
  /** The user's own. */
  proxyUrls: string[];
  privateKey: string;
  settle: () => Promise<void>;
}
