#!/usr/bin/env node
// Serves OpenShift's drain annotations, and knows nothing of pools.
import { api, drain, patchNode, poll } from './api.mjs';

const [desired, applied] = ['desiredDrain', 'lastAppliedDrain'].map(
  (name) => `machineconfiguration.openshift.io/${name}`,
);

await poll(async () => {
  for (const node of (await api('GET', '/api/v1/nodes')).items) {
    const { [desired]: request, [applied]: served } = node.metadata.annotations;
    if (request === served) continue;
    const ready = await (request.startsWith('drain-')
      ? drain(node)
      : patchNode(node, { spec: { unschedulable: null } }));
    if (ready) await patchNode(ready, { metadata: { annotations: { [applied]: request } } });
  }
});
