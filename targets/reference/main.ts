import { parseArgs } from 'node:util';
import { Api } from './api.js';
import { defects, switchOn } from './defects.js';

const text = { type: 'string', default: '' } as const;
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    style: { type: 'string', default: 'watch' },
    defect: { type: 'string' },
    node: text,
    root: text,
    'kubelet-healthz': text,
    version: text,
    'ssh-port': text,
  },
});
switchOn(values.defect);

function connect(): Api {
  if (values.style !== 'watch' && values.style !== 'poll')
    throw new Error(`style is watch or poll, not ${values.style}`);
  return new Api(process.env.KUBECONFIG ?? '', values.style);
}

// A role loads only its own code, since processes start by the hundred.
switch (positionals[0]) {
  case 'defects': {
    const table = Object.entries(defects).map(([name, [caughtBy, description]]) => [name, { caughtBy, description }]);
    console.log(JSON.stringify(Object.fromEntries(table)));
    break;
  }
  case 'controller':
    await (await import('./controller/controller.js')).runController(connect());
    break;
  case 'daemon': {
    const { node, root, 'kubelet-healthz': kubeletHealthz } = values;
    if (!root) throw new Error('the daemon needs --root');
    await (await import('./daemon/daemon.js')).runDaemon(connect(), { node, root, kubeletHealthz });
    break;
  }
  case 'operator':
    await (await import('./operator/operator.js')).runOperator(connect());
    break;
  case 'windows':
    await (
      await import('./windows/operator.js')
    ).runWindowsOperator(connect(), { version: values.version, sshPort: Number(values['ssh-port']) });
    break;
  default:
    throw new Error(`unknown role ${positionals[0]}`);
}
