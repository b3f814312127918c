import type { Scalar } from 'yaml';
import { backtrackingRemedy, backtracks } from '../helpers/system/pattern.js';
import { type FieldPath, YamlFile } from '../helpers/system/yaml-file.js';
import { asObjectField, asWritten } from '../helpers/system/yaml-scalars.js';
import { type TargetFile, targetSchema } from './schema.js';

export { type FieldPath, maxFileBytes as maxTargetBytes, maxNesting } from '../helpers/system/yaml-file.js';

/** Kubernetes takes only text in these, so `yes` and `0644` can mean nothing else there. */
const textFields = new Set<PropertyKey>([
  ...['metadata', 'data', 'stringData', 'matchLabels', 'nodeSelector', 'selector'],
  ...['command', 'args', 'env', 'name', 'key', 'value', 'values'],
]);

function scalar(word: Scalar, path: FieldPath): unknown {
  const inObject = path[path[0] === 'roles' ? 2 : path[0] === 'dialect' ? 1 : 0] === 'objects';
  const isText = path.some((step) => textFields.has(step)) || /version$/i.test(String(path.at(-1)));
  return inObject && !isText ? asObjectField(word) : asWritten(word);
}

/** These meet their first text in the middle of a scenario. */
function hostPatternsIn({ roles = {} }: Partial<TargetFile>): [FieldPath, string][] {
  return Object.entries(roles).flatMap(([name, role]) => [
    ...(role?.host?.commands ?? []).map(({ args = '' }, index): [FieldPath, string] => [
      ['roles', name, 'host', 'commands', index, 'args'],
      args,
    ]),
    ...(role?.windowsHost?.commands ?? []).map(({ match }, index): [FieldPath, string] => [
      ['roles', name, 'windowsHost', 'commands', index, 'match'],
      match,
    ]),
  ]);
}

/** One target file. */
export class SourceFile extends YamlFile<TargetFile> {
  constructor(path: string) {
    const remedy = 'Name a target file, or a built-in target.';
    super(path, { noun: 'a target file', schema: targetSchema, remedy, scalar });
    for (const [field, source] of hostPatternsIn(this.content))
      if (backtracks(source))
        throw this.error(field, `backtracks without end on some commands. ${backtrackingRemedy}.`);
  }
}
