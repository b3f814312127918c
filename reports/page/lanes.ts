// Which lane an event belongs on, and the states that each lane shows.
import type { EventOf, HistoryEvent } from '../../helpers/history/events.js';
import type { History } from '../../helpers/history/history.js';
import { requestInfo } from '../../helpers/kube/request-info.js';
import { kindOfResource } from '../../helpers/openshift/extract.js';
import type { Lane, Span } from './model.js';
import { type State, stateOf } from './states.js';

type Asked = Pick<EventOf<'request'>, 'resource' | 'key' | 'fieldSelector' | 'actor' | 'harness'>;

const firstKinds = ['scenario', 'fault', 'role', 'MachineConfigPool', 'MachineSet'];
const lastKinds = ['Machine', 'Node'];
const alphabet = new Intl.Collator('en', { numeric: true });

const rank = ({ kind }: Lane): number =>
  firstKinds.includes(kind) ? firstKinds.indexOf(kind) - firstKinds.length : lastKinds.indexOf(kind) + 1;

/** Ends the open span at `seq` and opens one for `state`, unless that is the same. */
function advance(spans: Span[], seq: number, state: State | undefined): void {
  const last = spans.at(-1);
  const open = last?.to === undefined ? last : undefined;
  if (open && open.label === state?.label) return;
  if (open) open.to = seq;
  if (state) spans.push({ from: seq, ...state });
}

export class Lanes {
  private readonly lanes = new Map<string, Lane>();
  private readonly nodeOfPod = new Map<string, string>();

  constructor(history: History) {
    for (const { key, after } of history.changesOf('Pod')) if (after?.node) this.nodeOfPod.set(key, after.node);
  }

  /** Takes the events in order. */
  add(event: HistoryEvent): Lane {
    const lane = this.laneOf(event);
    if (event.type === 'object' && event.kind === lane.kind && event.key === lane.name) {
      const { seq, kind, facts } = event;
      const cordoned = facts && 'unschedulable' in facts && facts.unschedulable;
      advance(lane.states, seq, facts ? stateOf(kind, facts) : undefined);
      advance(lane.cordons, seq, cordoned ? { label: 'cordoned', tone: 'neutral' } : undefined);
    } else if (event.type === 'fault') {
      const label = `${event.phase}: ${event.description}`;
      const tone = event.phase === 'armed' ? 'neutral' : 'fault';
      advance(lane.states, event.seq, event.phase === 'ended' ? undefined : { label, tone });
    } else if (event.type === 'process' && lane.kind === 'role') {
      advance(lane.states, event.seq, event.what === 'started' ? { label: '', tone: 'neutral' } : undefined);
    }
    return lane;
  }

  sorted(): Lane[] {
    return [...this.lanes.values()].sort(
      (a, b) => rank(a) - rank(b) || alphabet.compare(a.kind, b.kind) || alphabet.compare(a.name, b.name),
    );
  }

  private lane(kind: string, name: string, key = name): Lane {
    const lane = this.lanes.get(`${kind} ${key}`) ?? { kind, name, states: [], cordons: [] };
    this.lanes.set(`${kind} ${key}`, lane);
    return lane;
  }

  private laneOf(event: HistoryEvent): Lane {
    if ('node' in event && event.node) return this.lane('Node', event.node);
    if (event.type === 'object' || event.type === 'facts') return this.objectLane(event.kind, event.key);
    if (event.type === 'request') return this.requestLane(event);
    if (event.type === 'refusal')
      return this.requestLane({ ...event, resource: requestInfo(event.method, event.path)?.resource ?? '' });
    if (event.type === 'process') return this.lane('role', event.role);
    if (event.type === 'fault') return this.lane('fault', 'injected fault', String(event.id));
    return this.lane('scenario', 'scenario');
  }

  /** Pods and configs are too many for a lane each. A drain is read from its node. */
  private objectLane(kind: string, key: string): Lane {
    if (kind === 'MachineConfig') return this.lane(kind, '');
    const node = kind === 'Pod' ? this.nodeOfPod.get(key) : undefined;
    return node ? this.lane('Node', node) : this.lane(kind, key);
  }

  private requestLane({ resource, key, fieldSelector, actor, harness }: Asked): Lane {
    const kind = kindOfResource(resource);
    const node = /(?:^|,)spec\.nodeName==?([^,]+)/.exec(fieldSelector ?? '')?.[1];
    if (kind && key) return this.objectLane(kind, key);
    if (node) return this.lane('Node', node);
    return harness ? this.lane('scenario', 'scenario') : this.lane('role', actor);
  }
}
