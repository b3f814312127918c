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

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface RunOptions extends LabOptions {
  target: string;
  set?: string[];
  defect?: string;
  level: Level;
  require?: string[];
  rerunFailed?: string;
  keep?: boolean;
  shard?: Shard;
}

export interface ReportOptions {
  out?: string;
  against?: string;
}

export const defaultNodes = 50;
