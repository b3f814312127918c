// Hand-made histories, told as who did what:
//
//   const story = new Story();
//   story.kubelet.create('Node', 'a');
//   story.daemon.update('Node', 'a', { desiredDrain: 'drain-old' });
//   story.controller.update('Node', 'a', { lastAppliedDrain: 'drain-old' });
//   expect(story.outcome(drainAckTrue)).to.equal('fail: a was acknowledged as drained while it was schedulable');
import {
  type Effect,
  type EventDraft,
  type EventOf,
  eventSchema,
  type Header,
  type HistoryEvent,
  type Role,
} from '../../helpers/history/events.js';
import type { Facts, KindName } from '../../helpers/history/facts.js';
import { History } from '../../helpers/history/history.js';
import { recordedKinds } from '../../helpers/openshift/extract.js';
import { findingIn } from '../../helpers/verdicts/finding.js';
import type { Requirement } from '../../helpers/verdicts/requirement.js';

type RequestDetails = Partial<Omit<EventOf<'request'>, 'type' | 'seq' | 'ms'>>;

/** What a new object has unless the story says otherwise: a worker pool at rest on the config `old`. */
const usualFacts: { [K in KindName]?: Partial<Facts<K>> } = {
  Node: {
    labels: { role: 'worker' },
    ready: true,
    unschedulable: false,
    taints: [],
    currentConfig: 'old',
    desiredConfig: 'old',
    state: 'Done',
  },
  Pod: { type: 'workload', finished: false, terminating: false, labels: {} },
  MachineConfigPool: { nodeSelector: { matchLabels: { role: 'worker' } }, paused: false, target: 'old' },
};

/** Each write is recorded as a request and as the change that it made, and returns that change's version. */
class Actor {
  constructor(
    private readonly story: Story,
    private readonly name: string,
  ) {}

  create<K extends KindName>(kind: K, key: string, facts: Partial<Facts<K>> = {}, details: RequestDetails = {}) {
    return this.write(kind, key, { ...usualFacts[kind], ...facts }, { verb: 'create', status: 201, ...details });
  }

  update<K extends KindName>(kind: K, key: string, facts: Partial<Facts<K>>, details: RequestDetails = {}) {
    return this.write(kind, key, { ...this.story.facts(kind, key), ...facts }, { verb: 'patch', ...details });
  }

  delete(kind: KindName, key: string, details: RequestDetails = {}) {
    return this.write(kind, key, null, { verb: 'delete', ...details });
  }

  /** A live read. Its reply carries the version of the object's last change. */
  get(kind: KindName, key: string, details: RequestDetails = {}) {
    this.request(kind, { verb: 'get', key, rv: this.story.lastChange(kind, key).rv, ...details });
  }

  list(kind: KindName, details: RequestDetails = {}) {
    this.request(kind, { verb: 'list', rv: this.story.rv, ...details });
  }

  /** A request that changes nothing. */
  request(kind: KindName, details: RequestDetails) {
    const { playedBy = 'harness' } = this.story.header.roles[this.name] ?? {};
    const usual = { actor: this.name, verb: 'get', resource: recordedKinds[kind].kind.plural, status: 200 } as const;
    this.story.record({ type: 'request', ...usual, ...(playedBy === 'harness' && { harness: true }), ...details });
  }

  private write(kind: KindName, key: string, facts: object | null, details: RequestDetails) {
    this.request(kind, { key, rv: this.story.rv + 1, ...details });
    return this.story.change(kind, key, facts);
  }
}

export interface Setting extends Partial<Header['scenario']> {
  /** By default the target plays the controller, and the harness everyone else. */
  roles?: Header['roles'];
}

export class Story {
  readonly header: Header;
  readonly events: HistoryEvent[] = [];
  /** The cluster's version. */
  rv = 0;
  readonly controller = this.actor('controller');
  readonly daemon = this.actor('daemon');
  readonly kubelet = this.actor('kubelet');
  readonly admin = this.actor('admin');

  constructor({ roles = { controller: { playedBy: 'target' } }, ...scenario }: Setting = {}) {
    this.header = {
      format: 'nlc-history',
      version: 1,
      scenario: { id: 'test/story', title: 'a story', level: 'core', judges: [], ...scenario },
      startedAt: '2026-01-01T00:00:00.000Z',
      seed: 1,
      cluster: { kind: 'local', version: 'v1.34.0' },
      roles,
      timing: { settleMs: 500, progressMs: 5000 },
      limits: { nodes: 50, waitCapMs: 150_000 },
    };
  }

  actor(name: string) {
    return new Actor(this, name);
  }

  /** Any event. One that a saved history could not hold is refused. */
  record(draft: EventDraft) {
    const seq = this.events.length;
    this.events.push(eventSchema.parse(JSON.parse(JSON.stringify({ seq, ms: seq * 10, ...draft }))));
  }

  /** A change whose author nobody saw. */
  change(kind: KindName, key: string, facts: object | null) {
    this.record({ type: 'object', rv: ++this.rv, kind, key, facts: facts as Facts });
    return this.rv;
  }

  lastChange(kind: KindName, key: string) {
    const last = this.events.findLast((event) => event.type === 'object' && event.kind === kind && event.key === key);
    if (!last) throw new Error(`the story has no ${kind} ${key}`);
    return last as EventOf<'object'>;
  }

  facts<K extends KindName>(kind: K, key: string) {
    return this.lastChange(kind, key).facts as Facts<K>;
  }

  /** Arms a fault. `hit` fires it, and returns the details of a request that it hits. */
  fault(description: string, { optional = false } = {}) {
    const id = this.events.length;
    const enter = (phase: EventOf<'fault'>['phase']) =>
      this.record({ type: 'fault', id, phase, description, optional });
    enter('armed');
    return {
      fire: () => enter('fired'),
      end: () => enter('ended'),
      hit(effect: Effect, field?: string): RequestDetails {
        enter('fired');
        const reachesServer = effect === 'timeout-after-commit' || effect === 'hold';
        return { fault: { id, effect, field }, ...(!reachesServer && { status: undefined, rv: undefined }) };
      },
    };
  }

  process(role: Role, what: EventOf<'process'>['what'], { detail = 'SIGKILL', node }: Record<string, string> = {}) {
    this.record({ type: 'process', role, node, what, detail, rv: this.rv });
  }

  sync() {
    this.record({ type: 'sync', rv: this.rv });
  }

  /** The scenario stands still, and sees only what `meanwhile` does. */
  settle(meanwhile?: () => void) {
    const since = this.rv;
    this.sync();
    meanwhile?.();
    this.sync();
    this.record({ type: 'settled', since, rv: this.rv });
  }

  /** A wait gives up, with these faults still in force. */
  expire(...held: string[]) {
    this.sync();
    this.record({ type: 'expiry', rv: this.rv, goal: 'the target', state: 'stuck', waitedMs: 5000, held });
    this.sync();
  }

  /** The events as a scenario that ended now would leave them. The story itself can go on. */
  ended(): HistoryEvent[] {
    const { length: seq } = this.events;
    const ms = seq * 10;
    return [...this.events, { type: 'sync', seq, ms, rv: this.rv }, { type: 'end', seq: seq + 1, ms }];
  }

  history(events = this.ended()) {
    return new History(this.header, events);
  }

  /** What a run would find, had the scenario named the requirement. */
  finding(requirement: Requirement, events = this.ended()) {
    const scenario = { ...this.header.scenario, judges: [requirement.id] };
    return findingIn(new History({ ...this.header, scenario }, events), requirement);
  }

  /** `verdict: reason` */
  outcome(requirement: Requirement, events = this.ended()) {
    const finding = this.finding(requirement, events);
    return finding && `${finding.verdict}: ${finding.reason}`;
  }

  /** The lines that a failure shows, without their times. */
  evidence(requirement: Requirement) {
    const lines = this.finding(requirement)?.evidence ?? [];
    return lines.map(({ actor, text, note }) => `${actor}: ${text}${note ? ` (${note})` : ''}`);
  }
}
