import { isRoutineStatus, mostRefusals } from '../history/refusal-event.js';
import type { Secrets } from '../history/secrets.js';
import type { HistoryWriter } from '../history/writer.js';
import { requestInfo, requestKey } from '../kube/request-info.js';

const longestText = 400;

interface Status {
  message?: unknown;
  details?: { name?: unknown };
}

/** A path outside the API is refused in plain text. */
function statusIn(body: Buffer): Status {
  try {
    return (JSON.parse(body.toString()) as Status | null) ?? {};
  } catch {
    return { message: body.toString().trim() };
  }
}

/** Records why the API server refused requests of the target. */
export class RefusalLog {
  private count = 0;

  constructor(
    private readonly history: HistoryWriter,
    private readonly secrets: Secrets,
  ) {}

  /** Takes any answer, and passes over those that are no refusal. */
  note(actor: string, { method, path }: { method: string; path: string }, status: number, body: Buffer): void {
    if (status < 400 || isRoutineStatus(status) || this.count >= mostRefusals) return;
    const info = requestInfo(method, path);
    // The lab serves no streamed lists, and clients fall back from them. An Event that is lost does no harm.
    if (info?.query.has('sendInitialEvents') || info?.resource === 'events') return;
    this.count += 1;
    const { message, details } = statusIn(body);
    // Scrubbed first, since half a secret would not be recognised.
    const short = (text: string): string => this.secrets.scrub(text).slice(0, longestText);
    this.history.record({
      type: 'refusal',
      actor,
      method,
      path: short(path.replace(/\?.*/s, '')),
      key: info && requestKey(info),
      status,
      message: typeof message === 'string' ? short(message) : undefined,
      unknownPath: (status === 404 && !details?.name) || undefined,
    });
  }
}
