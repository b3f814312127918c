import type { Recorder } from '../harness/recorder.js';
import type { KubeClient } from '../kube/client.js';

/** What every actor uses. One that needs more says so in its own parameter. */
export interface ActorContext {
  /** The cluster as it is, and its changes. */
  recorder: Pick<Recorder, 'get' | 'all' | 'objects' | 'on'>;
  /** A client whose writes are recorded under this name. */
  as(actor: string): KubeClient;
  /** Work that nobody awaits. If it breaks, the scenario is void. */
  inBackground(work: Promise<unknown>): void;
}

export interface Closing {
  onClose(cleanUp: () => unknown): void;
}

export interface Unrecorded {
  /** Its requests are not recorded. */
  client: KubeClient;
}
