import { expect } from 'chai';
import { Secrets } from '../../helpers/history/secrets.js';
import { proxyFacts, redactedUrl } from '../../helpers/openshift/proxy-facts.js';

describe('a proxy URL', () => {
  let secrets;

  beforeEach(() => (secrets = new Secrets()));

  for (const [start, password] of [
    ['http://user:', 'hunter2%40x'],
    ['HTTPS://user:', 'p@ss:w/ord'],
    ['http://:', 'no-user-name'],
    ['user:', 'no-scheme'],
    ['http://user:', 'bad%escape'],
    ['http://user:', 'ab1'],
  ]) {
    it(`loses the password ${password}, also in logs`, () => {
      const url = `${start}${password}@[::1]:3128`;
      expect(redactedUrl(url, secrets)).to.equal(`${start}[${secrets.digest(password)}]@[::1]:3128`);
      expect(secrets.scrub(`using ${url}`))
        .to.include('[secret]')
        .and.not.include(password);
    });
  }

  it('makes a secret of the decoded password too', () => {
    redactedUrl('http://user:p%c3%a4ssword@proxy.invalid', secrets);
    expect(secrets.scrub('auth pässword')).to.equal('auth [secret]');
  });

  it('stays as it is without a password', () => {
    for (const url of ['', 'http://proxy.invalid:3128', 'http://user:@proxy.invalid'])
      expect(redactedUrl(url, secrets)).to.equal(url);
  });

  it('differs from one with another password, and from itself in another run', () => {
    const [one, two] = ['first-one', 'second-one'].map((password) => `http://user:${password}@proxy.invalid`);
    expect(redactedUrl(one, secrets)).to.equal(redactedUrl(one, secrets));
    expect(redactedUrl(one, secrets)).not.to.be.oneOf([redactedUrl(two, secrets), redactedUrl(one, new Secrets())]);
  });
});

describe('NO_PROXY', () => {
  it('is recorded as a set', () => {
    expect(proxyFacts({ noProxy: 'b, a,,b' }, new Secrets()).noProxy).to.equal('a,b');
  });
});
