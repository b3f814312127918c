// The fields of a role that take it from what ships: `workload`, `image` and `serviceAccount`.
import type { Shipment, ShippedObject } from '../../helpers/harness/shipped/shipment.js';
import type { Role } from '../../helpers/history/events.js';
import { keyOf } from '../../helpers/kube/objects.js';
import { messageOf, SetupError, suggestion } from '../../helpers/system/setup-error.js';
import { type Image, loadImage } from '../image/image.js';
import type { Layers } from '../layers.js';
import { escapePlaceholders, fill, fillDeep } from '../placeholders.js';
import type { RoleEntry } from '../schema.js';
import type { Variables } from '../variables.js';
import { keyIn, ofKind } from './manifests.js';
import { type Complain, findWorkload, type FoundWorkload } from './workload.js';

/** What the roles of one target share. */
export class Shipping {
  private readonly images = new Map<string, Image>();

  constructor(
    private readonly layers: Layers,
    private readonly variables: Variables,
    readonly manifests?: ShippedObject[],
  ) {}

  resolve(role: Role, entry: RoleEntry): Shipment & { command: string[] } {
    const path = ['roles', role];
    const complain: Complain = (field, message) => this.layers.error([...path, field], message);
    if (entry.container && !entry.workload) throw complain('container', 'needs workload beside it.');
    const workload = entry.workload
      ? findWorkload(this.manifests ?? [], entry.workload, entry.container, complain)
      : undefined;
    const image = this.imageOf(role, entry, workload);
    const replicas = entry.replicas ?? workload?.replicas;
    if (role === 'daemon' && entry.replicas)
      throw complain('replicas', 'a daemon runs once on each host. Remove this line.');
    return {
      command: this.commandOf(role, entry, image, workload),
      manifests: this.manifests,
      serviceAccount: this.accountOf(role, entry, workload),
      image,
      workload,
      servingCertificate: entry.servingCertificate,
      replicas,
    };
  }

  private filled(text: string, role: Role, field: string): string {
    this.variables.require(text, ['roles', role, field]);
    return fill(text, this.variables.values);
  }

  /** A workload runs the image that it names, unless the role names another, or a program of this machine. */
  private imageOf(role: Role, entry: RoleEntry, workload: FoundWorkload | undefined): Image | undefined {
    const field = ['roles', role, entry.image ? 'image' : 'workload'];
    const reference = entry.image
      ? this.filled(entry.image, role, 'image')
      : !entry.command && workload?.container.image;
    if (!reference) return undefined;
    try {
      const image = this.images.get(reference) ?? loadImage(reference, this.layers.folderOf(field));
      this.images.set(reference, image);
      return image;
    } catch (error) {
      const remedy = entry.image
        ? ''
        : `\nTo run another image or a program of this machine, give the role an image or a command.`;
      throw error instanceof SetupError ? this.layers.error(field, messageOf(error) + remedy) : error;
    }
  }

  /** As in Kubernetes, a command replaces the image's entry point and its arguments, and args only the arguments. */
  private commandOf(
    role: Role,
    entry: RoleEntry,
    image: Image | undefined,
    workload: FoundWorkload | undefined,
  ): string[] {
    const path = ['roles', role, 'command'];
    const literal = (words: string[] | null | undefined): string[] | undefined =>
      words?.length ? words.map(escapePlaceholders) : undefined;
    this.variables.require(entry.args, ['roles', role, 'args'], true);
    const args = entry.args?.map(String) ?? literal(workload?.container.args);
    if (!image) {
      if (!entry.command) throw this.layers.error(path, 'is missing. Add it.');
      return [...this.variables.command(entry.command, path, true), ...(args ?? [])];
    }
    this.variables.require(entry.command, path, true);
    const command = entry.command?.map(String) ?? literal(workload?.container.command);
    const [program, ...rest] = [
      ...(command ?? literal(image.entrypoint) ?? []),
      ...(args ?? (command ? [] : literal(image.cmd)) ?? []),
    ];
    if (program === undefined) throw this.layers.error(path, 'is missing, and the image has no entry point. Add it.');
    return [fill(program, this.variables.values), ...rest];
  }

  private accountOf(role: Role, entry: RoleEntry, workload: FoundWorkload | undefined): string | undefined {
    const account = entry.serviceAccount
      ? this.filled(entry.serviceAccount, role, 'serviceAccount')
      : workload?.serviceAccount;
    if (account === undefined) return undefined;
    const objects = [...(this.layers.content.objects ?? []), ...(entry.objects ?? [])].filter(
      ({ kind }) => kind === 'ServiceAccount',
    );
    this.variables.require(objects, ['objects']);
    const known = [
      ...ofKind(this.manifests ?? [], 'ServiceAccount').map(keyIn),
      ...fillDeep(objects, this.variables.values).map(keyOf),
    ];
    if (known.includes(account) || /^[^/]+\/default$/.test(account)) return account;
    const problem = `the manifests have no ServiceAccount ${account}. ${suggestion(account, known)}`;
    if (entry.serviceAccount) throw this.layers.error(['roles', role, 'serviceAccount'], problem);
    throw new SetupError(`${workload?.file}: the ${workload?.kind} ${workload?.name} cannot start: ${problem}`);
  }
}
