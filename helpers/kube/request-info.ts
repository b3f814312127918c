export const verbs = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection'] as const;
export type Verb = (typeof verbs)[number];

/** A request as the API server's authorizer would describe it. */
export interface RequestInfo {
  verb: Verb;
  /** `/api/v1` or `/apis/GROUP/VERSION` */
  groupPath: string;
  resource: string;
  subresource?: string;
  namespace?: string;
  name?: string;
  query: URLSearchParams;
}

const resourcePath =
  /^(\/api\/v1|\/apis\/[^/]+\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/(?!status$|finalize$)))?\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?/;
const writeVerbs: Record<string, Verb> = { POST: 'create', PUT: 'update', PATCH: 'patch' };

/** Undefined for discovery, health and version requests. */
export function requestInfo(method: string, url: string): RequestInfo | undefined {
  const mark = url.indexOf('?');
  const [, groupPath, namespace, resource, name, subresource] =
    resourcePath.exec(mark < 0 ? url : url.slice(0, mark)) ?? [];
  if (!groupPath || !resource) return undefined;
  const query = new URLSearchParams(mark < 0 ? '' : url.slice(mark));
  const read = ['true', '1'].includes(query.get('watch')?.toLowerCase() ?? '') ? 'watch' : name ? 'get' : 'list';
  const verb = method === 'DELETE' ? (name ? 'delete' : 'deletecollection') : (writeVerbs[method] ?? read);
  return { verb, groupPath, resource, subresource, namespace, name, query };
}

export function isWrite(verb: Verb): boolean {
  return verb !== 'get' && verb !== 'list' && verb !== 'watch';
}

/** Whether the API server carried out a write, going by its answer. */
export function wasCommitted({ verb, query }: RequestInfo, status: number): boolean {
  return isWrite(verb) && status < 300 && !query.has('dryRun');
}

export const asDryRun = (url: string): string => `${url}${url.includes('?') ? '&' : '?'}dryRun=All`;

/** The request's object as `keyOf` would name it. */
export function requestKey({ namespace, name }: Pick<RequestInfo, 'namespace' | 'name'>): string | undefined {
  return name && namespace ? `${namespace}/${name}` : name;
}

export function requestObjectPath({ groupPath, namespace, resource, name = '' }: RequestInfo): string {
  return `${groupPath}${namespace ? `/namespaces/${namespace}` : ''}/${resource}/${name}`;
}
