import { secrets } from '../../../helpers/kube/kinds.js';
import { machineNamespace, userDataSecret } from '../../../helpers/openshift/names.js';
import { secretText, userDataField } from '../../../helpers/openshift/ssh-keys.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { does } from '../styles.js';

export async function syncUserData(api: Api, publicKey: string, privateKey: string): Promise<void> {
  if (has('no-ed25519') && publicKey.startsWith('ssh-ed25519')) return;
  const leak = has('leak-private-key') ? `Set-Content C:\\k\\id '${privateKey}'\n` : '';
  const script = `<powershell>\nSet-Content C:\\ProgramData\\ssh\\administrators_authorized_keys '${publicKey}${does('recreate-user-data') ? ' operator@cluster' : ''}'\n${leak}</powershell>\n`;
  const existing = await api.find(secrets, userDataSecret);
  if (secretText(existing, userDataField) === script) return;
  const data = { [userDataField]: Buffer.from(script).toString('base64') };
  if (existing && does('recreate-user-data')) await api.delete(secrets, userDataSecret);
  await (existing && !does('recreate-user-data')
    ? api.write(secrets, existing, { data })
    : api.create(secrets, { metadata: { name: 'windows-user-data', namespace: machineNamespace }, data }));
}
