// What an unquoted word means. kubectl and YAML 1.2 disagree about words such as `yes` and `0644`.
import type { Scalar } from 'yaml';

export function booleanOf(word: string): boolean | undefined {
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(word)) return true;
  return /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(word) ? false : undefined;
}

function numberOf(word: string): number | undefined {
  const [, sign, digits] = /^([-+]?)([\d.].*)$/.exec(/^\.?_/.test(word) ? '' : word.replaceAll('_', '')) ?? [];
  if (digits === undefined) return undefined;
  const value = Number(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
  if (!Number.isFinite(value)) return undefined;
  return sign === '-' ? 0 - value : value;
}

const isBareWord = ({ type, tag }: Scalar): boolean => type === 'PLAIN' && tag === undefined;

/** `yes` is true, `0644` is 420 and `4.10` is 4.1. A date stays text. */
export function asKubectlReads(scalar: Scalar): unknown {
  const { value, source = '' } = scalar;
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (value === null) return null;
  const isTyped = isBareWord(scalar) || /:(bool|int|float)$/.test(scalar.tag ?? '');
  return isTyped ? (booleanOf(source) ?? numberOf(source) ?? source) : source;
}

/** As a number, the version 4.10 would become 4.1, and the argument 0644 lose its zero. */
export function asWritten({ value, source }: Scalar): unknown {
  const keepsItsSpelling = typeof value === 'number' && Number.isFinite(value) && String(value) === source;
  return value === null || typeof value === 'boolean' || keepsItsSpelling ? value : source;
}

/** For a Kubernetes object inside one of nlc's own files: a boolean or a whole number as kubectl reads it. Other words keep their spelling. */
export function asObjectField(scalar: Scalar): unknown {
  const word = isBareWord(scalar) ? (scalar.source ?? '') : '';
  return booleanOf(word) !== undefined || /^(0o?[0-7]+|0x[\da-fA-F]+|\d+\.0)$/.test(word)
    ? asKubectlReads(scalar)
    : asWritten(scalar);
}
