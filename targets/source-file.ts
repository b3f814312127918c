import { YamlFile } from '../helpers/system/yaml-file.js';
import { type TargetFile, targetSchema } from './schema.js';

export { type FieldPath, maxFileBytes as maxTargetBytes, maxNesting } from '../helpers/system/yaml-file.js';

/** One target file. */
export class SourceFile extends YamlFile<TargetFile> {
  constructor(path: string) {
    super(path, { noun: 'a target file', schema: targetSchema, remedy: 'Name a target file, or a built-in target.' });
  }
}
