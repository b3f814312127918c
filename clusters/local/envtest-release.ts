import { createHash } from 'node:crypto';
import { execa } from 'execa';
import { proxyVariable } from '../../helpers/system/proxy-env.js';
import { messageOf } from '../../helpers/system/setup-error.js';

const release = 'envtest-v1.34.1';
const sha512: Record<string, string> = {
  'darwin-amd64':
    'd9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0',
  'darwin-arm64':
    '43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809',
  'linux-amd64':
    'c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd',
  'linux-arm64':
    'bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903',
};
const downloadMs = 5 * 60_000;

export interface Archive {
  url: string;
  sha512: string;
}

/** The Kubernetes project's own archive of etcd and kube-apiserver for this machine. */
export function envtestArchive(): Archive {
  const platform = `${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const digest = sha512[platform];
  if (!digest) throw new Error(`there is none for ${platform}`);
  const url = `https://github.com/kubernetes-sigs/controller-tools/releases/download/${release}/${release}-${platform}.tar.gz`;
  return { url, sha512: digest };
}

/** fetch says only that it failed, and keeps the reason in a chain of causes. */
function reasonOf(error: unknown): string {
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : (error as Error | undefined)?.cause;
  return inner instanceof Error ? reasonOf(inner) : messageOf(error);
}

/** Node's own fetch knows no proxy variables. */
async function download(url: string): Promise<Buffer> {
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const [httpProxy, httpsProxy] = [proxyVariable('http:'), proxyVariable('https:')];
  let dispatcher: InstanceType<typeof EnvHttpProxyAgent> | undefined;
  let status: number;
  try {
    dispatcher = new EnvHttpProxyAgent({ httpProxy, httpsProxy });
    const response = await fetch(url, { dispatcher, signal: AbortSignal.timeout(downloadMs) });
    if (response.ok) return Buffer.from(await response.arrayBuffer());
    status = response.status;
  } catch (error) {
    const reason = reasonOf(error);
    const remedy = /certificate/i.test(reason)
      ? "If a proxy signs with its own authority, name that one's file in NODE_EXTRA_CA_CERTS"
      : (httpsProxy ?? httpProxy)
        ? 'Check HTTPS_PROXY and NO_PROXY'
        : 'Behind a proxy, set HTTPS_PROXY';
    throw new Error(`${url} cannot be fetched: ${reason}. ${remedy}.`, { cause: error });
  } finally {
    await dispatcher?.destroy();
  }
  throw new Error(`${url} answered ${status}`);
}

export async function unpackArchive(archive: Archive, folder: string): Promise<void> {
  const input = await download(archive.url);
  if (createHash('sha512').update(input).digest('hex') !== archive.sha512) {
    throw new Error(`${archive.url} does not have the expected checksum`);
  }
  await execa('tar', ['-xzf', '-', '--strip-components=2', '-C', folder], { input });
}
