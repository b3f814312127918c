import { connect, createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '../../system/ports.js';

export interface LoadBalancer {
  server: string;
  /** The connections that are open stay so, and carry nothing any more. New ones work. */
  silence(): void;
}

/** Passes TCP on to a server on loopback while that is ready, as the one before a real cluster's API servers does. */
export async function startLoadBalancer(server: string, isReady: () => boolean): Promise<LoadBalancer> {
  const silencers = new Set<() => void>();
  const relay = (client: Socket): void => {
    if (!isReady()) return void client.destroy();
    const upstream = connect(Number(new URL(server).port), '127.0.0.1');
    const silence = (): void => {
      client.unpipe(upstream).resume();
      upstream.unpipe(client).removeAllListeners('close').destroy();
    };
    silencers.add(silence);
    for (const socket of [client, upstream]) socket.setNoDelay().on('error', () => undefined);
    client.on('close', () => silencers.delete(silence) && upstream.destroy());
    upstream.on('close', () => client.end());
    client.pipe(upstream).pipe(client);
  };
  const port = await listenOnLoopback(createServer(relay));
  return { server: `https://127.0.0.1:${port}`, silence: () => silencers.forEach((silence) => silence()) };
}
