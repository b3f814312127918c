import { randomBytes } from 'node:crypto';
import {
  createSecureServer,
  type Http2SecureServer,
  type Http2ServerRequest,
  type Http2ServerResponse,
} from 'node:http2';
import type { Socket } from 'node:net';
import type { EventOf, Role } from '../history/events.js';
import type { Secrets } from '../history/secrets.js';
import { crds } from '../kube/kinds.js';
import type { Endpoint } from '../kube/kubeconfig.js';
import { asDryRun, isWrite, requestInfo, type RequestInfo } from '../kube/request-info.js';
import { type ApiRequest, type Connection, openRequest, readBody } from '../kube/transport.js';
import type { Certificate } from '../system/certificate.js';
import { listenOnLoopback } from '../system/ports.js';
import { Stopwatch } from '../system/stopwatch.js';
import { factsChangedBy, isRehearsedRemoval } from './dry-run.js';
import { FloodGuard, type FloodLimits } from './flood-guard.js';
import { RefusalLog } from './refusal-log.js';
import { answerWithFault, endToEndHeaders, refuse, reset, upstreamHeaders, type User } from './replies.js';
import type { AroundWrite, RequestFault } from './request-fault.js';
import type { RequestLog } from './request-log.js';
import { matchesRequest } from './rules.js';
import { Watches } from './watches.js';

export interface Caller {
  role: Role;
  /** The `gitVersion` that this caller is told in place of the real one. */
  reportedVersion?: string;
  /** Whom the API server takes it for. A caller with none has every right. */
  user?: User;
  /** Hears of each answer of the API server before the caller does. A watch that opens has an empty one. */
  onAnswer?(info: RequestInfo, status: number, reply: Buffer): Promise<void>;
}

interface Call {
  caller: Caller;
  request: ApiRequest;
  response: Http2ServerResponse;
  /** Aborts when the caller hangs up. */
  gone: AbortSignal;
}

// The API server itself takes 3 MB.
const maxBodyBytes = 4 * 1024 * 1024;

/** Stands between the target and the API server: it records who asked for what, and injects the faults. */
export class FaultProxy {
  readonly faults: RequestFault[] = [];
  readonly watches = new Watches();
  /** The roles that have sent a request. */
  readonly heardFrom = new Set<Role>();
  /** By node name. A write to that node waits for it before the commit, and its reply after, with the new version. */
  readonly aroundNodeWrites = new Map<string, (rv?: number) => Promise<void>>();
  /** Runs while the API server owes a role an answer. */
  readonly answerTime = new Stopwatch();
  port = 0;
  private readonly server: Http2SecureServer;
  private readonly guard: FloodGuard;
  private readonly refusals: RefusalLog;
  private readonly callers = new Map<string, Caller>();
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly upstream: Connection,
    private readonly certificate: Certificate,
    private readonly log: RequestLog,
    private readonly secrets: Secrets,
    private readonly onFirstRequest: () => void = () => undefined,
    limits?: FloodLimits,
  ) {
    this.guard = new FloodGuard(log, limits);
    this.refusals = new RefusalLog(log.history, secrets);
    this.server = createSecureServer({ ...certificate, allowHTTP1: true, noDelay: true }, (request, response) => {
      this.handle(request, response).catch(() => reset(response));
    });
    this.server.on('connection', (socket: Socket) => {
      this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
    });
  }

  async start(): Promise<void> {
    this.port = await listenOnLoopback(this.server);
  }

  stop(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** A new credential, by which the proxy knows the caller. */
  admit(caller: Caller, token = randomBytes(24).toString('hex')): Endpoint {
    this.secrets.add(token);
    this.callers.set(`Bearer ${token}`, caller);
    return { server: `https://127.0.0.1:${this.port}`, ca: this.certificate.cert, token };
  }

  private async handle(incoming: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
    const caller = this.callers.get(incoming.headers.authorization ?? '');
    if (!caller) return refuse(response, 401, 'Unauthorized', 'Unauthorized');
    return this.guard.serve(caller.role, response, () => this.answer(caller, incoming, response));
  }

  private async answer(caller: Caller, incoming: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
    if (!this.heardFrom.has(caller.role)) this.onFirstRequest();
    this.heardFrom.add(caller.role);
    const hangUp = new AbortController();
    response.on('close', () => response.writableEnded || hangUp.abort());
    const { method, url: path } = incoming;
    const body = method === 'GET' ? undefined : await readBody(incoming, maxBodyBytes);
    // The proxy's own credential would let any such request through.
    if (caller.user && incoming.headers['impersonate-user'])
      return refuse(response, 403, 'Forbidden', 'nlc lets no role with a serviceAccount impersonate another user');
    const request = { method, path, headers: upstreamHeaders(incoming.headers, path, caller.user), body };
    const call = { caller, request, response, gone: hangUp.signal };
    const info = requestInfo(method, path);
    if (!info) return this.passThrough(call);

    // An operator may bring its own definitions. Replacing one would end every watch on the kind, and outlast the scenario.
    if (info.resource === crds.plural && (info.verb === 'update' || info.verb === 'patch'))
      request.path = asDryRun(path);

    if (isRehearsedRemoval(info, body)) info.query.set('dryRun', 'All');
    if (body) this.log.inspect(caller.role, info, body);

    const fault = await this.faultFor(call, info);
    const hit = fault && { id: fault.id, effect: fault.rule.effect, field: fault.rule.match.field };
    if (hit?.effect === 'hold') await (fault?.aroundWrite?.beforeCommit(info) ?? fault?.ended);
    if (hit && (hit.effect === 'hold' ? call.gone.aborted : hit.effect !== 'timeout-after-commit')) {
      this.log.record({ actor: caller.role, info, fault: hit });
      return answerWithFault(response, hit.effect === 'hold' ? 'reset' : hit.effect);
    }
    if (info.verb === 'watch') return this.watch(call, info);
    const exchange = this.exchange(call, info, hit, fault?.aroundWrite);
    return isWrite(info.verb) ? this.log.writes.track(exchange) : exchange;
  }

  private async faultFor({ caller, request }: Call, info: RequestInfo): Promise<RequestFault | undefined> {
    const candidates = this.faults.filter(
      (fault) => !fault.spent && matchesRequest(fault.rule.match, caller.role, info),
    );
    const byField = candidates.some(({ rule }) => rule.match.field);
    const changes = byField
      ? await factsChangedBy(this.upstream, info, request, this.secrets, this.log.ownFacts)
      : new Map<string, unknown>();
    return candidates.find((fault) => fault.hits(changes));
  }

  // The request goes on even if its caller dies: the reply is what names the author of a write.
  private async exchange(
    { caller, request, response }: Call,
    info: RequestInfo,
    fault: EventOf<'request'>['fault'],
    aroundWrite: AroundWrite | undefined,
  ): Promise<void> {
    const around =
      info.resource === 'nodes' && isWrite(info.verb) ? this.aroundNodeWrites.get(info.name ?? '') : undefined;
    await around?.();
    this.log.assertOpen();
    const upstream = await this.answerTime.during(openRequest(this.upstream, request));
    const body = await this.answerTime.during(readBody(upstream));
    const status = upstream.statusCode ?? 502;
    this.guard.count(caller.role, info, status, body);
    const rv = this.log.record({
      actor: caller.role,
      info,
      status,
      reply: () => JSON.parse(body.toString()) as unknown,
      fault,
    });
    this.refusals.note(caller.role, request, status, body);
    await caller.onAnswer?.(info, status, body);
    await around?.(rv);
    aroundWrite?.afterCommit(info);
    if (fault?.effect === 'timeout-after-commit') return answerWithFault(response, fault.effect);
    response.writeHead(status, endToEndHeaders(upstream.headers)).end(body);
  }

  private async watch({ caller, request, response, gone }: Call, info: RequestInfo): Promise<void> {
    const upstream = await openRequest(this.upstream, { ...request, idleMs: 0, signal: gone });
    await caller.onAnswer?.(info, upstream.statusCode ?? 502, Buffer.alloc(0));
    response.writeHead(upstream.statusCode ?? 502, endToEndHeaders(upstream.headers));
    // HTTP/1.1 keeps the headers back until the first event otherwise.
    (response as { flushHeaders?: () => void }).flushHeaders?.();
    if (upstream.statusCode === 200)
      return this.watches.relay(info.resource, upstream, response, info.query.get('sendInitialEvents') === 'true');
    const body = await readBody(upstream);
    this.refusals.note(caller.role, request, upstream.statusCode ?? 502, body);
    response.end(body);
  }

  private async passThrough({ caller, request, response }: Call): Promise<void> {
    const upstream = await openRequest(this.upstream, request);
    let body = await readBody(upstream);
    this.refusals.note(caller.role, request, upstream.statusCode ?? 502, body);
    if (caller.reportedVersion && /^\/version\/?(\?|$)/.test(request.path)) {
      const [major, minor] = caller.reportedVersion.slice(1).split('.');
      const real = JSON.parse(body.toString()) as object;
      body = Buffer.from(JSON.stringify({ ...real, major, minor, gitVersion: caller.reportedVersion }));
    }
    response.writeHead(upstream.statusCode ?? 502, endToEndHeaders(upstream.headers)).end(body);
  }
}
