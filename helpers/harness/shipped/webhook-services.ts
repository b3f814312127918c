// The places in manifests that name a Service for the API server to call.
import type { AnyObject } from '../../kube/objects.js';

export interface ClientConfig {
  service?: { namespace: string; name: string; port?: number; path?: string };
  url?: string;
  caBundle?: string;
}

interface Hook {
  clientConfig?: ClientConfig;
}

export const conversionOf = ({ kind, spec }: AnyObject): { strategy?: string; webhook?: Hook } | undefined =>
  kind === 'CustomResourceDefinition' ? (spec as { conversion?: object } | undefined)?.conversion : undefined;

export const admissionHooksOf = ({ kind, webhooks }: AnyObject): Hook[] =>
  /^(Validating|Mutating)WebhookConfiguration$/.test(kind ?? '') && Array.isArray(webhooks) ? (webhooks as Hook[]) : [];

export function calledPort(hook: Hook | undefined): { service: string; port: number } | undefined {
  const { namespace, name, port = 443 } = hook?.clientConfig?.service ?? {};
  return name === undefined ? undefined : { service: `${namespace}/${name}`, port };
}

export const hooksOf = (object: AnyObject): Hook[] => [
  ...admissionHooksOf(object),
  conversionOf(object)?.webhook ?? {},
];
