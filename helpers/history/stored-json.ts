// Limits on the shape of stored JSON, which are checked before it is parsed.

export const maxStoredNesting = 500;
/** In a file of 256 MiB there is room for values that would take 5 GB of memory. */
const maxStoredValues = 5_000_000;

/** Which limit the text breaks, if any. */
export function excessOf(json: string): string | undefined {
  if (json.length <= 2 * maxStoredNesting) return undefined;
  let [depth, values, inText] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const sign = json[at];
    if (sign === '"') inText = !inText;
    else if (inText) at += sign === '\\' ? 1 : 0;
    else if (sign === ']' || sign === '}') depth--;
    else if (sign === ',' || sign === '[' || sign === '{') {
      if (sign !== ',' && ++depth > maxStoredNesting)
        return `it is nested deeper than the limit of ${maxStoredNesting} levels`;
      if (++values > maxStoredValues) return `it has more than the limit of ${maxStoredValues} values`;
    }
  }
  return undefined;
}
