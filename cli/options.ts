import type { Level } from '../helpers/history/events.js';

export interface LabOptions {
  only?: string[];
  cluster: 'local';
  nodes: number;
  seed?: number;
  jobs?: number;
  assets?: string;
  crds?: string;
  out?: string;
}

export interface RunOptions extends LabOptions {
  target: string;
  set?: string[];
  defect?: string;
  level: Level;
  require?: string[];
  rerunFailed?: string;
  keep?: boolean;
}

export const defaultNodes = 50;
