// Requirements by implementations, as a page.
import type { JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { type Matrix, matrixMarker, type MatrixRow } from '../matrix.js';
import { plain } from '../terminal/text.js';
import { fakeHostsNotice } from '../wording.js';
import { Head } from './page.js';
import { Result } from './results.js';

function Rows({
  heading,
  rows,
  columns,
}: Pick<Matrix, 'columns'> & { heading: string; rows: MatrixRow[] }): JSX.Element {
  return (
    <tbody>
      <tr>
        <th colSpan={columns.length + 1} scope="rowgroup">
          <h2>{heading}</h2>
        </th>
      </tr>
      {rows.map(({ name, about, cells }) => (
        <tr>
          <th scope="row">
            <code>{name}</code> <small>{about && plain(about)}</small>
          </th>
          {cells.map(({ result, remark, reason, link }) => (
            <td>
              {link && result ? (
                <a href={link} title={reason && plain(reason)}>
                  <Result is={result} />
                </a>
              ) : undefined}
              {remark && <small>{plain(remark)}</small>}
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}

export function matrixHtml({ columns, profiles, requirements }: Matrix): string {
  const page = (
    <html lang="en">
      <Head title="Node lifecycle conformance: implementations side by side" />
      <body>
        <h1>
          <small>Node lifecycle conformance</small> Implementations side by side
        </h1>
        <p class="aside">Each cell leads to its evidence. {fakeHostsNotice}</p>
        <div class="matrix" tabindex={0} role="group" aria-label="Requirements by implementations">
          <table>
            <thead>
              <tr>
                <td />
                {columns.map(({ title, about, link }) => (
                  <th scope="col">
                    <a href={link}>{plain(title)}</a> <small>{plain(about)}</small>
                  </th>
                ))}
              </tr>
            </thead>
            <Rows heading="Profiles" rows={profiles} columns={columns} />
            <Rows heading="Requirements" rows={requirements} columns={columns} />
          </table>
        </div>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n${matrixMarker}\n`;
}
