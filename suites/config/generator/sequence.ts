import { createHash } from 'node:crypto';
import { dropIn, encodings, file, kernelArgument, osImage, type Part, sshKey, unit } from '../parts.js';

/** Makes one of a few MachineConfigs hold these parts. With none, it is removed. So any steps can be left out. */
export interface Step {
  config: string;
  parts: Part[];
}

type Pick = <T>(choices: readonly [T, ...T[]]) => T;

function picker(seed: number): Pick {
  let draws = 0;
  return (choices) =>
    choices[
      createHash('sha256')
        .update(`${seed} ${(draws += 1)}`)
        .digest()
        .readUInt32BE() % choices.length
    ] ?? choices[0];
}

const contents: [string, ...(string | Buffer)[]] = [
  'one\n',
  'two',
  '',
  'a+b c%20d,e;#?\r\n',
  'größe ✓\n',
  Buffer.from([0, 255, 31, 139, 10]),
];
const unitNames = ['nlc-a.service', 'nlc-b.service'] as const;

// Few names, so that configs often override each other.
function somePart(pick: Pick): Part {
  const managedFile = (): Part =>
    file(pick(['a', 'b', 'deep/er/c']), pick(contents), {
      mode: pick([0o644, 0o600, 0o755, 0o640]),
      encoding: pick(encodings),
    });
  return pick([
    managedFile,
    managedFile,
    managedFile,
    () => file('no-mode', pick(contents), { encoding: pick(encodings) }),
    () => unit(pick(unitNames), pick(['one', 'two']), pick([true, true, false])),
    () => unit(pick(unitNames), pick(['one', 'two']), pick([true, true, false])),
    () => dropIn(pick(unitNames), pick(['10-x.conf', '20-y.conf']), pick(['one', 'two'])),
    () => sshKey(pick(['ann', 'bob'])),
    () => kernelArgument(pick(['nlc.flag', 'nlc.level=1', 'nlc.level=2', 'nlc.list=a,b'])),
    () => osImage(pick(['os-2', 'os-3'])),
  ])();
}

/** The same steps for the same seed. Each adds, edits or removes a MachineConfig. */
export function sequenceOf(seed: number, length: number): Step[] {
  const pick = picker(seed);
  const present = new Set<string>();
  return Array.from({ length }, () => {
    const config = pick(['a', 'b', 'c']);
    if (present.has(config) && pick([true, false])) {
      present.delete(config);
      return { config, parts: [] };
    }
    present.add(config);
    const drawn = Array.from({ length: pick([3, 4, 5, 6]) }, () => somePart(pick));
    // Ignition refuses a config that names one thing twice.
    return { config, parts: [...new Map(drawn.map((part) => [part.subjects[0], part])).values()] };
  });
}
