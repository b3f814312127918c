// `nlc restore`
import { connectToUserCluster } from '../../clusters/existing/connection.js';
import { type ChangeListener, undoEarlierRun } from '../../clusters/existing/provider.js';
import { KubeClient } from '../../helpers/kube/client.js';
import type { LiveOptions } from '../options.js';
import { liveTiming } from './plan.js';

export async function restore(options: LiveOptions, listener: ChangeListener): ReturnType<typeof undoEarlierRun> {
  const connection = await connectToUserCluster(options);
  listener.note?.(`Context ${connection.context} at ${connection.server.origin}`);
  return undoEarlierRun(new KubeClient(connection), liveTiming(options), listener);
}
