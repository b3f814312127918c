// Which role stands behind each Service that a webhook names, and where it finds its certificate.
import { z } from 'zod';
import {
  groupOf,
  type ServedPort,
  type ShippedObject,
  webhookPortVariable,
  type Workload,
} from '../../helpers/harness/shipped/shipment.js';
import { calledPort, hooksOf } from '../../helpers/harness/shipped/webhook-services.js';
import { selects } from '../../helpers/kube/selectors.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { placeholdersUnder } from '../placeholders.js';
import type { TargetRole } from '../role.js';
import { keyIn, ofKind, partOf } from './manifests.js';

const serviceSchema = z.object({
  spec: z.object({
    selector: z.record(z.string(), z.string()).nullish(),
    ports: z.array(z.object({ port: z.int(), targetPort: z.union([z.int(), z.string()]).nullish() })).nullish(),
  }),
});

const openshiftCertificate = /^service\.(alpha|beta)\.openshift\.io\/serving-cert-secret-name$/;

/** Where a workload listens for that port, if the Service selects it. */
function targetPortOf(
  manifests: ShippedObject[],
  { service, port }: ServedPort,
  workload: Workload,
): number | undefined {
  const manifest = ofKind(manifests, 'Service').findLast((one) => keyIn(one) === service);
  if (!manifest || !service.startsWith(`${workload.namespace}/`)) return undefined;
  const { selector, ports } = partOf(manifest, serviceSchema).spec;
  if (!selector || !selects({ matchLabels: selector }, workload.template.metadata?.labels)) return undefined;
  const entry = ports?.find((one) => one.port === port);
  if (!entry)
    throw new SetupError(
      `${manifest.file}: the Service ${service} has no port ${port}, which a webhook calls. Add it.`,
    );
  const target = entry.targetPort ?? port;
  const number =
    typeof target === 'number' ? target : workload.container.ports?.find(({ name }) => name === target)?.containerPort;
  if (number) return number;
  throw new SetupError(
    `${manifest.file}: the Service ${service} leads to the port ${target}, which the container ${workload.container.name} lacks.`,
  );
}

/** Those that cert-manager or OpenShift would fill. Of a role that serves, any that is absent or holds a certificate. */
function issuedSecrets(manifests: ShippedObject[], { workload, serves, objects }: TargetRole): string[] {
  const ordered = manifests.flatMap(({ object }) => [
    ...(groupOf(object) === 'cert-manager.io'
      ? [(object.spec as { secretName?: string } | undefined)?.secretName]
      : []),
    ...Object.entries(object.metadata.annotations ?? {}).flatMap(([key, name]) =>
      openshiftCertificate.test(key) ? name : [],
    ),
  ]);
  const secrets = [...manifests.map(({ object }) => object), ...objects].filter(({ kind }) => kind === 'Secret');
  const mayHoldCertificate = (name: string): boolean => {
    const secret = secrets.findLast(({ metadata }) => metadata.name === name);
    return !secret || 'tls.crt' in { ...(secret.data as object), ...(secret.stringData as object) };
  };
  return (workload?.template.spec?.volumes ?? [])
    .flatMap(({ secret, projected }) => [
      secret?.secretName,
      ...(projected?.sources ?? []).map((source) => source.secret?.name),
    ])
    .filter(
      (name): name is string =>
        name !== undefined && (ordered.includes(name) || (!!serves && mayHoldCertificate(name))),
    );
}

const usesWebhookPort = ({ command, env, files }: TargetRole): boolean =>
  placeholdersUnder([command, env, files], []).some(([, name]) => name === webhookPortVariable);

/** Fills in `serves`, and where each role gets its certificate. */
export function assignServices(manifests: ShippedObject[], roles: TargetRole[]): void {
  const serve = (role: TargetRole, served: ServedPort): void => {
    const known = role.serves?.some(({ service, port }) => service === served.service && port === served.port);
    if (!known) role.serves = [...(role.serves ?? []), served];
  };
  for (const { file, object } of manifests) {
    for (const called of hooksOf(object).flatMap((hook) => calledPort(hook) ?? [])) {
      const ports = roles.map(({ workload }) => workload && targetPortOf(manifests, called, workload));
      const index = ports.findIndex(Boolean);
      const role = roles[index] ?? roles.find(usesWebhookPort);
      if (!role)
        throw new SetupError(
          `${file}: the ${object.kind} ${object.metadata.name} calls the Service ${called.service}, and no role stands behind it. Take a role from the workload that this Service selects, let one listen on \${${webhookPortVariable}}, or leave the webhook out.`,
        );
      serve(role, { ...called, targetPort: ports[index] });
      if (index < 0) role.servingCertificate ??= 'tls';
    }
  }
  for (const role of roles) if (role.workload) role.workload.issuedSecrets = issuedSecrets(manifests, role);
}
