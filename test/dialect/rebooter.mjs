#!/usr/bin/env node
// The operator that docs/dialects.md describes, written with nothing of nlc's.
import { api, drain, patch, patchNode, poll } from './api.mjs';

const [required, inProgress] = ['required', 'in-progress'].map((name) => `reboot.example.com/${name}`);
const lockPath = '/api/v1/namespaces/rebooter/configmaps/rebooter';

await poll(async () => {
  const lock = await api('GET', lockPath);
  const { items } = await api('GET', '/api/v1/nodes');
  const node = items.find(({ metadata }) => metadata.name === lock.data?.holder);
  if (!node) {
    const next = items.find(({ metadata }) => metadata.annotations[required]);
    return next && patch(lockPath, lock, { data: { holder: next.metadata.name } });
  }
  const { annotations } = node.metadata;
  if (!annotations[required]) {
    await patchNode(node, { spec: { unschedulable: null }, metadata: { annotations: { [inProgress]: null } } });
    return patch(lockPath, lock, { data: { holder: null } });
  }
  if (annotations[inProgress]) return;
  const empty = await drain(node);
  if (empty) await patchNode(empty, { metadata: { annotations: { [inProgress]: new Date().toISOString() } } });
});
