// The build bundles this file: client-node then loads several times faster, and every worker loads it.
export {
  AuthorizationV1Api,
  CoordinationV1Api,
  CoreV1Api,
  createConfiguration,
  CustomObjectsApi,
  KubeConfig,
  ResponseContext,
  ServerConfiguration,
  V1MicroTime,
  VersionApi,
  wrapHttpLibrary,
} from '@kubernetes/client-node';
