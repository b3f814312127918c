import { expect } from 'chai';
import { proxyStatus } from '../../helpers/actors/network-operator.js';

describe("a Proxy's status", () => {
  const httpsProxy = 'http://proxy.invalid';

  it("has the URLs that are set, and the cluster's own networks beside the user's, sorted and once each", () => {
    const { noProxy, ...urls } = proxyStatus({ httpProxy: '', httpsProxy, noProxy: 'z.invalid, localhost,' });
    const entries = noProxy.split(',');
    expect(urls).to.deep.equal({ httpsProxy });
    expect(entries).to.include.members(['z.invalid', 'localhost', '.svc', '172.30.0.0/16']).and.not.include('');
    expect(entries).to.deep.equal([...new Set(entries)].sort());
  });

  it('keeps a wildcard alone', () => {
    expect(proxyStatus({ httpsProxy, noProxy: '*' }).noProxy).to.equal('*');
  });

  it('is empty with no proxy', () => {
    expect(proxyStatus({})).to.deep.equal({});
  });

  it('is left alone for an invalid spec', () => {
    for (const spec of [{ noProxy: 'a' }, { httpProxy: 'https://proxy.invalid' }, { httpsProxy: 'proxy.invalid' }])
      expect(proxyStatus(spec), JSON.stringify(spec)).to.equal(undefined);
  });
});
