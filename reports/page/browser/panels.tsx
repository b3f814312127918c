import type { JSX } from 'preact';
import { clock, type Mark } from '../model.js';

/** Also in clock time, which is what logs give. */
export function When({ mark, startedAt }: { mark: Mark; startedAt: string }): JSX.Element {
  const time = new Date(Date.parse(startedAt) + mark.ms).toJSON() as string | null;
  return <time>{[clock(mark.ms), time && `(${time.slice(11, -1)} UTC)`].filter(Boolean).join(' ')}</time>;
}

interface EventPanelProps {
  mark: Mark;
  startedAt: string;
  note?: string;
  logs: string[];
  onLog: (name: string) => void;
}

export function EventPanel({ mark, startedAt, note, logs, onLog }: EventPanelProps): JSX.Element {
  return (
    <div class="event">
      <p aria-live="polite">
        <When mark={mark} startedAt={startedAt} /> <b>{mark.actor}</b> {mark.text} {note && <mark>{note}</mark>}
      </p>
      <p class="aside">
        Line {mark.seq + 2} of history.jsonl{' '}
        {logs.map((name) => [<button onClick={() => onLog(name)}>Open {name}</button>, ' '])}
      </p>
      <dl>
        {mark.fields.map(([name, value, earlier]) => (
          <div class={earlier === undefined ? '' : 'changed'}>
            <dt>{name}</dt>
            <dd>
              {value} {earlier !== undefined && <small>was {earlier}</small>}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
