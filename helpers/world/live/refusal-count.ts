import { linesOf, type Connection, openRequest } from '../../kube/transport.js';

/** A refusal leaves no Event and changes no object. Only the API server that made it counts it, in its metrics. */
export class RefusalCount {
  /** By the time at which each server started. */
  private readonly byServer = new Map<string, number>();

  constructor(
    private readonly connection: Connection,
    private readonly policy: string,
  ) {}

  /** Asks one more server, and returns how many requests the policy has refused at least. */
  async read(): Promise<number> {
    // A load balancer chooses the server for each connection, so this one is not used again.
    const headers = { connection: 'close' };
    const response = await openRequest(this.connection, { method: 'GET', path: '/metrics', headers });
    let [server, count] = ['', 0];
    for await (const line of linesOf(response)) {
      const value = line.slice(line.lastIndexOf(' ') + 1);
      if (line.startsWith('process_start_time_seconds ')) server = value;
      else if (this.countsRefusals(line)) count += Number(value);
    }
    this.byServer.set(server, Math.max(count, this.byServer.get(server) ?? 0));
    return [...this.byServer.values()].reduce((sum, each) => sum + each);
  }

  private countsRefusals(line: string): boolean {
    return (
      line.startsWith('apiserver_validating_admission_policy_check_total{') &&
      line.includes('enforcement_action="deny"') &&
      line.includes(`policy="${this.policy}"`)
    );
  }
}
