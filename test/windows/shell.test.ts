import { expect } from 'chai';
import { WindowsShell } from '../../helpers/hosts/windows/shell.js';

function withKubelet() {
  const shell = new WindowsShell([]);
  shell.run('sc.exe create kubelet binPath= "C:\\Program Files\\k & more\\kubelet.exe"');
  return shell;
}

const encoded = (script) => Buffer.from(script, 'utf16le').toString('base64');

describe('the shell of a Windows host', () => {
  for (const line of [
    'sc.exe start "kubelet"',
    "sc.exe start 'kubelet'",
    'SC.EXE  Start  Kubelet',
    'sc start kubelet 2>&1',
    'C:\\Windows\\System32\\sc.exe start kubelet',
    "& 'C:\\Windows\\System32\\sc.exe' start kubelet | Out-Null",
    'cmd /c sc start kube^let',
    'cmd.exe /S /C "sc.exe qc "kubelet" && sc.exe start "kubelet""',
    'sc.exe qc other || sc.exe start kubelet',
    'mkdir C:\\k; sc.exe start kubelet',
    'powershell.exe -NonInteractive -ExecutionPolicy Bypass "sc.exe start \\"kubelet\\""',
    'pwsh -NoProfile -Command "& { Test-Path C:\\k; sc.exe start \'kubelet\' }"',
    `powershell -EncodedCommand ${encoded('echo 1\nsc.exe start kubelet')}`,
  ])
    it(`starts the kubelet by: ${line}`, () => {
      expect(withKubelet().run(line)).to.include({ registersNode: true, exitCode: undefined });
    });

  for (const line of [
    'echo "a && sc.exe start kubelet"',
    'sc.exe qc other && sc.exe start kubelet',
    'sc.exe qc kubelet || sc.exe start kubelet',
    'cmd /c "sc.exe start \'kubelet\'"',
    'cmd /c "echo a; sc.exe start kubelet"',
    'powershell -Command "sc start kubelet"',
    'sc.exe start "kubelet 2"',
  ])
    it(`starts nothing by: ${line}`, () => {
      expect(withKubelet().run(line).registersNode).not.to.equal(true);
    });

  it('ends with the status of the last command that ran', () => {
    expect(withKubelet().run('sc.exe qc other && echo found').exitCode).to.equal(1060);
    expect(withKubelet().run('sc.exe qc other & echo next').exitCode).to.equal(undefined);
  });
});
