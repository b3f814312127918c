import { execa } from 'execa';
import { findProgram } from '../../helpers/system/programs.js';

/** For use inside a `describe` that compares nlc with kubectl itself. */
export function needKubectl() {
  before(function () {
    if (findProgram('kubectl')) return;
    if (process.env.CI === 'true') throw new Error('CI=true, and no kubectl is on PATH.');
    this.skip();
  });
}

/** It never reads the kubeconfig of the person who runs the tests. */
export const kubectl = (args, env = {}) =>
  execa('kubectl', args, { reject: false, env: { KUBECONFIG: '/dev/null', KUBECACHEDIR: '/dev/null', ...env } });
