// Leads the API server's calls of a Service to the role that stands behind it.
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../history/events.js';
import { ignoreNotFound } from '../../kube/client.js';
import { crds } from '../../kube/kinds.js';
import { splice } from '../../sandbox/ports.js';
import { listenOnLoopback } from '../../system/ports.js';
import type { Harness } from '../harness.js';
import { type Installer, isAdmission, isCrd } from './manifests.js';
import type { ServedPort, ShippedObject } from './shipment.js';
import { openTunnel } from './tunnel.js';
import { admissionHooksOf, calledPort, type ClientConfig, conversionOf } from './webhook-services.js';

const redialMs = 50;

/** A call waits for a role that is starting, since the harness's own writes must not fail for that. */
async function pass(harness: Harness, caller: Socket, role: Role, { targetPort }: ServedPort): Promise<void> {
  caller.on('error', () => undefined);
  for (; !caller.destroyed && !harness.stopped.aborted; await sleep(redialMs)) {
    for (const process of harness.processes.filter((started) => started.role === role)) {
      const socket = await process.dial?.(targetPort);
      if (socket) return caller.destroyed ? void socket.destroy() : splice(caller, socket);
    }
  }
  caller.destroy();
}

/** Returns the port on the API server's loopback. */
async function expose(harness: Harness, role: Role, served: ServedPort): Promise<number> {
  const server = createServer((caller) => harness.inBackground(pass(harness, caller, role, served)));
  harness.onClose(() => server.close());
  const port = await listenOnLoopback(server);
  const { besideApiServer } = harness.env.cluster;
  if (!besideApiServer) return port;
  const tunnel = await openTunnel(besideApiServer, port);
  harness.onClose(tunnel.close);
  harness.inBackground(tunnel.ended);
  return tunnel.port;
}

/** A webhook whose role takes no part in this scenario is left out. */
export async function installAdmission(
  harness: Harness,
  installer: Installer,
  manifests: ShippedObject[],
): Promise<void> {
  const ports = new Map<string, number>();
  for (const [role, { serves = [] }] of Object.entries(harness.env.roles))
    for (const served of serves)
      ports.set(`${served.service}:${served.port}`, await expose(harness, role as Role, served));
  const caBundle = ports.size > 0 ? Buffer.from((await harness.servingCertificate()).cert).toString('base64') : '';
  const reroute = <T extends { clientConfig?: ClientConfig }>(hook: T): T[] => {
    const called = calledPort(hook);
    const port = called && ports.get(`${called.service}:${called.port}`);
    const url = `https://127.0.0.1:${port}${hook.clientConfig?.service?.path ?? ''}`;
    return !called ? [hook] : port ? [{ ...hook, clientConfig: { url, caBundle } }] : [];
  };

  for (const { file, object } of manifests.filter(isAdmission)) {
    const hooks = admissionHooksOf(object);
    const path = await installer.apply({
      file,
      object: hooks.length > 0 ? { ...object, webhooks: hooks.flatMap(reroute) } : object,
    });
    harness.onClose(() => harness.client.send('DELETE', path).catch(ignoreNotFound));
  }
  for (const { object } of manifests.filter(isCrd)) {
    const [webhook] = calledPort(conversionOf(object)?.webhook) ? reroute(conversionOf(object)?.webhook ?? {}) : [];
    const convert = (conversion: object): Promise<unknown> =>
      harness.client.patch(crds, object.metadata.name, { spec: { conversion } });
    if (!webhook) continue;
    await convert({ strategy: 'Webhook', webhook });
    harness.onClose(() => convert({ strategy: 'None', webhook: null }));
  }
}
