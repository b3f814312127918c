import { createServer } from 'node:http';
import { Fault, type FaultContext } from '../faults/fault.js';
import { listenOnLoopback } from '../system/ports.js';
import type { HostRecord } from './host-record.js';

/** The kubelet's health endpoint on one host. */
export class KubeletHealth {
  port = 0;
  private resetting: Fault | undefined;
  private readonly server = createServer((request, response) => {
    if (!this.resetting || this.resetting.over) return void response.end('ok');
    if (this.resetting.fired === 0)
      this.record.note({ what: 'health', detail: "the kubelet's health endpoint reset a connection" });
    this.resetting.fire();
    request.socket.resetAndDestroy();
  });

  constructor(
    private readonly context: FaultContext,
    private readonly record: HostRecord,
  ) {}

  async start(): Promise<void> {
    this.port = await listenOnLoopback(this.server);
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  /** Resets every connection until the fault is ended. */
  keepResetting(): Fault {
    return (this.resetting = new Fault(this.context, "the kubelet's health endpoint: resets", {
      optional: true,
      lasting: true,
    }));
  }
}
