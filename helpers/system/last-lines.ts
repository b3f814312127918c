/** The end of a program's output, indented for an error message. */
export function indentLastLines(output: string, count = 10): string {
  const lines = output.trimEnd().replace(/^\n+/, '').split('\n').slice(-count);
  return lines.map((line) => line && `    ${line}`).join('\n');
}
