import { PassThrough } from 'node:stream';
import { expect } from 'chai';
import { upstreamHeaders } from '../../helpers/faults/replies.js';
import { Watches } from '../../helpers/faults/watches.js';
import { until } from '../support/until.js';

describe('the fault proxy', () => {
  it('lets a client ask for the OpenAPI schema as protobuf', () => {
    const accept = 'application/com.github.proto-openapi.spec.v2@v1.0+protobuf';
    expect(upstreamHeaders({ accept }, '/openapi/v2').accept).to.equal(accept);
    expect(upstreamHeaders({ accept }, '/api/v1/nodes').accept).to.equal('application/json');
  });

  it("adds no group that a role asks for to its account's", () => {
    const headers = upstreamHeaders({ 'impersonate-group': 'admins' }, '/api/v1/nodes', { name: 'account' });
    expect(headers).to.include({ 'impersonate-user': 'account' }).and.not.have.property('impersonate-group');
  });

  it('holds a streamed list only from the end of its initial events on', async () => {
    const [watches, upstream, client] = [new Watches(), new PassThrough(), new PassThrough()];
    const held: string[] = [];
    watches.holds.push({ resource: 'nodes', admit: (line) => new Promise(() => held.push(line)) } as never);
    void watches.relay('nodes', upstream as never, client, true);
    const [added, bookmark, modified] = ['ADDED', 'BOOKMARK', 'MODIFIED'].map((type) => JSON.stringify({ type }));
    upstream.write(`${added}\n${bookmark}\n${modified}\n`);
    await until(() => held.length > 0);
    expect([String(client.read()), held]).to.deep.equal([`${added}\n${bookmark}\n`, [modified]]);
  });
});
