import type { ProxyFacts } from '../history/facts.js';
import { type Secrets, shortestSecret } from '../history/secrets.js';
import type { ProxySettings } from './objects.js';

const withPassword = /^((?:[a-z][a-z0-9+.-]*:\/\/)?[^:/@]*:)(.*)(@[^@]*)$/is;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The URL with its password digested, so that two proxies can still be told apart. The password becomes a secret. */
export function redactedUrl(url: string, secrets: Secrets): string {
  const [, start, password, end] = withPassword.exec(url) ?? [];
  if (!password) return url;
  secrets.add(password);
  secrets.add(decoded(password));
  if (password.length < shortestSecret) secrets.add(`${start}${password}@`);
  return `${start}[${secrets.digest(password)}]${end}`;
}

export function proxyFacts(settings: ProxySettings | null | undefined, secrets: Secrets): ProxyFacts {
  const { httpProxy, httpsProxy, noProxy } = settings ?? {};
  return {
    httpProxy: httpProxy && redactedUrl(httpProxy, secrets),
    httpsProxy: httpsProxy && redactedUrl(httpsProxy, secrets),
    noProxy:
      noProxy &&
      [
        ...new Set(
          noProxy
            .split(',')
            .map((entry) => entry.trim())
            .filter(Boolean),
        ),
      ]
        .sort()
        .join(','),
  };
}
