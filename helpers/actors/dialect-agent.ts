import { type Dialect, type DialectWrite, forNode, isPerNode, theNode } from '../dialect/dialect.js';
import { factsOf, kindOf } from '../dialect/facts.js';
import { holds, isAnswered, keyFor } from '../dialect/state.js';
import type { FaultContext } from '../faults/fault.js';
import { Gates } from '../faults/gates.js';
import type { Recorder } from '../harness/recorder.js';
import { applyObject } from '../kube/apply.js';
import { ignoreNotFound, type KubeClient } from '../kube/client.js';
import { namespaces } from '../kube/kinds.js';
import type { AnyObject, KubeObject } from '../kube/objects.js';
import type { ActorContext } from './context.js';
import type { Kubelet } from './kubelet.js';
import { reconciler } from './reconciler.js';

export interface AgentContext extends ActorContext, FaultContext {
  recorder: ActorContext['recorder'] & Pick<Recorder, 'onAnyChange' | 'catchUp'>;
}

/** Speaks the node's side of a dialect: it asks for a drain, reboots when it may, and releases the node. */
export class DialectAgent {
  /** Its points are `STEP NODE`, as a hostless daemon's are. */
  readonly steps: Gates;
  /** The nodes whose drain has ever been asked for. */
  readonly asked = new Set<string>();
  private readonly client: KubeClient;
  private readonly served = new Set<string>();
  private readonly wake: (node: string) => void;

  constructor(
    private readonly context: AgentContext,
    private readonly kubelet: Kubelet,
    readonly dialect: Dialect,
  ) {
    this.client = context.as('daemon');
    this.steps = new Gates(context);
    this.wake = reconciler(context, (name) => this.step(name));
    context.recorder.onAnyChange(() => this.served.forEach(this.wake));
  }

  /** The name of the object that a request is written to. */
  get carrier(): string {
    return this.dialect.request.at(-1)?.of ?? theNode;
  }

  /** Makes what all nodes share. It comes before the target starts. */
  async prepare(): Promise<void> {
    const harness = this.context.as('harness');
    const keys = Object.values(this.dialect.stored.objects).map(({ key }) => key);
    for (const name of new Set(keys.flatMap((key) => key.split('/').slice(0, -1))))
      await applyObject(harness, { metadata: { name } }, namespaces);
    for (const of of this.made(false)) await applyObject(harness, this.body(of, ''), kindOf(this.dialect.stored, of));
  }

  async join(node: string, labels: Record<string, string>): Promise<void> {
    for (const of of this.made(true))
      await applyObject(this.client, this.body(of, node), kindOf(this.dialect.stored, of));
    const { metadata, spec } = this.body(theNode, node) as KubeObject & { spec?: object };
    await this.kubelet.register({
      metadata: { ...metadata, name: node, labels: { ...labels, ...metadata.labels } },
      spec,
    });
  }

  /** From here the agent releases the node as soon as it may. */
  serve(node: string): void {
    this.served.add(node);
    this.wake(node);
  }

  /** Leaves the node to the scenario. */
  leave(node: string): void {
    this.served.delete(node);
  }

  /** Whether the object of an earlier request is still there, so that no new one can be made. */
  isBlocked(node: string): boolean {
    const { stored, request } = this.dialect;
    return request.some(
      ({ verb, of }) => verb === 'create' && this.context.recorder.get(kindOf(stored, of), keyFor(stored, of, node)),
    );
  }

  /** Returns a version that includes the request. */
  request(node: string): Promise<number> {
    this.asked.add(node);
    return this.write(this.dialect.request, node);
  }

  release(node: string): Promise<number> {
    return this.write(this.dialect.release, node);
  }

  /** The objects that are there before any request. */
  private made(perNode: boolean): string[] {
    const { stored, bodies, request } = this.dialect;
    const comesWithRequest = (of: string): boolean =>
      request.some((write) => write.verb === 'create' && write.of === of);
    return [...factsOf(stored).keys()].filter(
      (of) =>
        of !== theNode &&
        of in bodies &&
        !comesWithRequest(of) &&
        isPerNode(stored.objects[of] ?? { key: '' }) === perNode,
    );
  }

  private body(of: string, node: string): AnyObject {
    return forNode(this.dialect.bodies[of] ?? { metadata: { name: node } }, node) as AnyObject;
  }

  private async write(writes: DialectWrite[], node: string): Promise<number> {
    const { stored } = this.dialect;
    const { recorder } = this.context;
    let rv = 0;
    for (const write of writes) {
      const [kind, key] = [kindOf(stored, write.of), keyFor(stored, write.of, node)];
      let reply: KubeObject | undefined;
      if (write.verb === 'create') reply = await this.client.create(kind, this.body(write.of, node));
      else if (write.verb === 'patch') {
        const { status, ...rest } = forNode(write.patch, node) as { status?: object };
        if (Object.keys(rest).length > 0) reply = await this.client.patch(kind, key, rest).catch(ignoreNotFound);
        if (status) reply = await this.client.patch(kind, key, { status }, 'status').catch(ignoreNotFound);
      } else await this.client.delete(kind, key);
      // A deletion does not show in the live view by the time that it returns.
      rv = reply ? Number(reply.metadata.resourceVersion) : await recorder.catchUp();
    }
    return rv;
  }

  private async step(node: string): Promise<unknown> {
    const { recorder } = this.context;
    const { stored } = this.dialect;
    const mayGoOn = (): boolean =>
      this.served.has(node) && holds(stored, recorder, 'requested', node) && isAnswered(stored, recorder, node);
    if (!mayGoOn()) return;
    if ((await this.steps.pass(`start ${node}`)) && !mayGoOn()) return;
    await this.kubelet.report(node, false);
    await this.steps.pass(`reboot ${node}`);
    await this.kubelet.report(node, true);
    this.leave(node);
    return this.release(node);
  }
}
