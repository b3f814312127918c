import type { Socket } from 'node:net';
import { linesOf } from '../../helpers/kube/transport.js';
import type { ClusterAccess } from '../../helpers/scenario/stage.js';
import type { Certificate } from '../../helpers/system/certificate.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { Target } from '../../targets/target.js';

/** Tells a worker where the lab's socket is. */
export const labVariable = 'NLC_LAB';

/** One target to be judged. A lab can serve several, as the self-test does. */
export interface Order {
  target: Target;
  standIn: Target;
  folder: string;
  seed: number;
  nodes: number;
  /** Requirement ids. */
  selected: string[];
  keep: boolean;
}

export type ToLab =
  | { type: 'borrow'; order: number; scenario: string; pid: number }
  | { type: 'waiting'; goal: string }
  | { type: 'failure'; finding: Finding }
  | { type: 'judged'; findings: Finding[] }
  | { type: 'return'; clean: boolean };

export interface Loan {
  type: 'loan';
  order: Order;
  cluster: ClusterAccess;
  certificate: Certificate;
  scratch: string;
}

export type ToWorker = Loan | { type: 'not-needed' };

export function send(socket: Socket, message: ToLab | ToWorker): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Ends when the other side does, however it went. */
export async function* messagesOn<T>(socket: Socket): AsyncGenerator<T, undefined> {
  try {
    for await (const line of linesOf(socket)) yield JSON.parse(line) as T;
  } catch {
    return undefined;
  }
}
