import { plain, shellLine } from '../../reports/terminal/text.js';
import type { UpOptions } from '../../runner/options.js';
import { startPlayground } from '../../runner/up.js';
import { onInterruption } from '../interruption.js';

export async function up(options: UpOptions): Promise<number> {
  onInterruption(() => process.exit(0));
  const { target, folder, kubeconfigPath, readerKubeconfigPath, broke } = await startPlayground(options, console.error);
  console.log(plain(`${target} is running, and its logs are in ${folder}. Press Ctrl-C to end it.`));
  if (readerKubeconfigPath) {
    console.log(plain(`An account that may only read: --kubeconfig ${shellLine([readerKubeconfigPath])}`));
    console.log('To restart the API server:               kubectl create configmap restart-api-server');
    console.log("To silence that account's connections:   kubectl create configmap silence-connections");
  }
  console.log(plain(shellLine(['export', `KUBECONFIG=${kubeconfigPath}`])));
  console.error(plain(`nlc: the simulated cluster broke: ${await broke}`));
  return 3;
}
