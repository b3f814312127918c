// Finds one image in an OCI layout, or in what `docker save` writes, and checks its digests.
import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { compressionOf, digestOfFile } from '../../helpers/system/chunks.js';
import { suggestion } from '../../helpers/system/setup-error.js';

const words = z.array(z.string()).nullish();
const platformSchema = z.object({ os: z.string(), architecture: z.string() });
const descriptorSchema = z.object({
  digest: z.string().regex(/^sha256:[0-9a-f]{64}$/),
  platform: platformSchema.optional(),
  annotations: z.record(z.string(), z.string()).optional(),
});
const indexSchema = z.object({ manifests: z.array(descriptorSchema) });
const manifestSchema = z.object({ config: descriptorSchema, layers: z.array(descriptorSchema) });
const savedSchema = z.array(z.object({ Config: z.string(), RepoTags: words, Layers: z.array(z.string()) }));
const configSchema = platformSchema.extend({
  config: z.object({ Entrypoint: words, Cmd: words, Env: words, WorkingDir: z.string().nullish() }).nullish(),
  rootfs: z.object({ diff_ids: z.array(z.string()) }).optional(),
});

type Descriptor = z.infer<typeof descriptorSchema>;
type Platform = z.infer<typeof platformSchema>;

export interface FoundImage {
  digest: string;
  config: z.infer<typeof configSchema>;
  /** The files of its layers, the lowest first. */
  layers: string[];
}

/** The image is sound, but is not one that can be used. */
export class Unfit extends Error {}

const goArchitectures: Record<string, string> = { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' };
export const ownPlatform = `linux/${goArchitectures[process.arch] ?? process.arch}`;
const nameOf = ({ os, architecture }: Platform): string => `${os}/${architecture}`;

function foreign(platforms: Platform[]): Unfit {
  const names = [...new Set(platforms.map(nameOf))].filter((name) => name !== 'unknown/unknown');
  return new Unfit(
    `is for ${names.join(' and ')}, and this machine runs ${ownPlatform}. Build it with --platform ${ownPlatform}.`,
  );
}

/** `tag` may be a whole name, or what follows its last colon. */
function chosen<T>(images: T[], namesOf: (image: T) => string[], tag: string | undefined): T[] {
  const names = [...new Set(images.flatMap((image) => namesOf(image).slice(0, 1)))];
  if (tag === undefined) {
    if (names.length > 1) throw new Unfit(`holds several images. Name one as PATH:NAME: ${names.join(', ')}.`);
    return images;
  }
  const named = images.filter((image) =>
    namesOf(image).some((name) => name === tag || name.endsWith(`:${tag}`) || name.endsWith(`/${tag}`)),
  );
  if (named.length === 0) throw new Unfit(`holds no image ${tag}. ${suggestion(tag, names)}`);
  return named;
}

export class Layout {
  /** `locate` gives the place on this machine of one of its files. */
  constructor(private readonly locate: (name: string) => string) {}

  find(tag: string | undefined): FoundImage {
    const isOci = existsSync(this.locate('index.json'));
    if (!isOci && !existsSync(this.locate('manifest.json')))
      throw new Unfit(
        'has neither index.json nor manifest.json. Name an OCI layout, or what `docker save` writes. `docker export` writes no image.',
      );
    const image = isOci ? this.fromIndex(tag) : this.fromSaved(tag);
    if (nameOf(image.config) !== ownPlatform) throw foreign([image.config]);
    return image;
  }

  private fromIndex(tag: string | undefined): FoundImage {
    const namesOf = ({ annotations = {} }: Descriptor): string[] =>
      ['io.containerd.image.name', 'org.opencontainers.image.ref.name'].flatMap((key) => annotations[key] ?? []);
    const all = this.read('index.json', indexSchema).manifests;
    // One image may be there under several names.
    const isOne = tag === undefined && new Set(all.map(({ digest }) => digest)).size === 1;
    return this.fromDescriptors(isOne ? all : chosen(all, namesOf, tag));
  }

  private fromDescriptors(descriptors: Descriptor[]): FoundImage {
    const own = descriptors.find(({ platform }) => !platform || nameOf(platform) === ownPlatform);
    if (descriptors.length === 0) throw new Error('its index lists no image');
    if (!own) throw foreign(descriptors.flatMap(({ platform }) => platform ?? []));
    const found = this.read(this.blob(own), z.union([manifestSchema, indexSchema]));
    if ('manifests' in found) {
      // An engine saves the whole index, and only the platform that it has.
      const present = found.manifests.filter(({ digest }) =>
        existsSync(this.locate(`blobs/${digest.replace(':', '/')}`)),
      );
      return this.fromDescriptors(present.length > 0 ? present : found.manifests);
    }
    return {
      digest: own.digest.slice('sha256:'.length),
      config: this.read(this.blob(found.config), configSchema),
      layers: found.layers.map((layer) => this.file(this.blob(layer))),
    };
  }

  private fromSaved(tag: string | undefined): FoundImage {
    const [image] = chosen(this.read('manifest.json', savedSchema), ({ RepoTags }) => RepoTags ?? [], tag);
    if (!image) throw new Error('its manifest.json lists no image');
    const digest = digestOfFile(this.file(image.Config));
    this.verify(image.Config, /[0-9a-f]{64}/.exec(image.Config)?.[0] ?? digest);
    const config = this.read(image.Config, configSchema);
    for (const [index, layer] of image.Layers.entries()) {
      // The config has the digests of plain layers. A compressed one carries a checksum of its own.
      const expected = config.rootfs?.diff_ids[index]?.slice('sha256:'.length);
      if (expected && !compressionOf(this.file(layer))) this.verify(layer, expected);
    }
    return { digest, config, layers: image.Layers.map((layer) => this.file(layer)) };
  }

  /** Returns its name, once it is verified. */
  private blob({ digest }: Descriptor): string {
    const name = `blobs/${digest.replace(':', '/')}`;
    this.verify(name, digest.slice('sha256:'.length));
    return name;
  }

  private verify(name: string, digest: string): void {
    if (digestOfFile(this.file(name)) !== digest) throw new Error(`${name} does not match its digest`);
  }

  private file(name: string): string {
    const path = this.locate(name);
    if (!existsSync(path)) throw new Error(`${name} is missing`);
    return path;
  }

  private read<T>(name: string, schema: z.ZodType<T>): T {
    const text = readFileSync(this.file(name), 'utf8');
    try {
      return schema.parse(JSON.parse(text));
    } catch (error) {
      const field = error instanceof z.ZodError ? error.issues[0]?.path.join('.') : undefined;
      throw new Error(`${name} is ${field === undefined ? 'not JSON' : `malformed${field && ` at ${field}`}`}`, {
        cause: error,
      });
    }
  }
}
