// Members of released classes that have another name now.
import { RequestFault } from '../helpers/faults/request-fault.js';
import { Harness } from '../helpers/harness/harness.js';
import { Waits } from '../helpers/harness/waits.js';
import { Actors } from '../helpers/world/actors.js';
import { EgressProxyView } from '../helpers/world/egress-proxy-view.js';
import { PoolView } from '../helpers/world/pool-view.js';
import { Explorer } from '../runner/explore/explorer.js';
import { FailureGroup } from '../runner/explore/failure-groups.js';

function alias({ prototype }: { prototype: object }, released: string, name: string): void {
  Object.defineProperty(prototype, released, {
    get(this: object): unknown {
      return Reflect.get(this, name);
    },
    set(this: object, value: unknown) {
      Reflect.set(this, name, value);
    },
  });
}

alias(Harness, 'stage', 'env');
alias(Harness, 'proxy', 'apiProxy');
alias(Waits, 'silence', 'untilQuiet');
alias(Actors, 'rig', 'harness');
alias(PoolView, 'instruments', 'recording');
alias(EgressProxyView, 'instruments', 'recording');
alias(RequestFault, 'interlude', 'aroundWrite');
alias(Explorer, 'suspicions', 'groups');
alias(FailureGroup, 'sightings', 'seen');
