import { parseArgs } from 'node:util';
import { Api } from './api.js';
import { type Defect, defects, switchOn } from './defects.js';
import { dialectDefects } from './dialect-defects.js';
import { adopt, does } from './styles.js';

const text = { type: 'string', default: '' } as const;
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    style: { type: 'string', default: 'watch' },
    defect: { type: 'string' },
    'leader-elect': { type: 'boolean' },
    node: text,
    root: text,
    'kubelet-healthz': text,
    version: text,
    'ssh-port': text,
  },
});
switchOn(values.defect);
adopt(values.style);

const connect = (): Api => new Api(process.env.KUBECONFIG ?? '');

async function connectAsLeader(role: string): Promise<Api> {
  const api = connect();
  if (values['leader-elect'] ?? does('hold-a-lease')) await (await import('./lease.js')).lead(api, role);
  return api;
}

// A role loads only its own code, since processes start by the hundred.
switch (positionals[0]) {
  case 'defects': {
    const { shownIn } = await import('./shown-in.js');
    const table = Object.entries(defects)
      .filter(([name]) => name in dialectDefects === (positionals[1] === 'dialect'))
      .map(([name, [caughtBy, description]]) => [name, { caughtBy, description, shownIn: shownIn[name as Defect] }]);
    console.log(JSON.stringify(Object.fromEntries(table)));
    break;
  }
  case 'controller':
    await (await import('./controller/controller.js')).runController(await connectAsLeader('controller'));
    break;
  case 'dialect':
    await (await import('./dialect/controller.js')).runDialectController(await connectAsLeader('controller'));
    break;
  case 'daemon': {
    const { node, root, 'kubelet-healthz': kubeletHealthz } = values;
    if (!root) throw new Error('the daemon needs --root');
    await (await import('./daemon/daemon.js')).runDaemon(connect(), { node, root, kubeletHealthz });
    break;
  }
  case 'operator':
    await (await import('./operator/operator.js')).runOperator(await connectAsLeader('operator'));
    break;
  case 'windows':
    await (
      await import('./windows/operator.js')
    ).runWindowsOperator(await connectAsLeader('windows'), {
      version: values.version,
      sshPort: Number(values['ssh-port']),
    });
    break;
  default:
    throw new Error(`unknown role ${positionals[0]}`);
}
