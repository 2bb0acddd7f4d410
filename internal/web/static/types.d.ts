// The answers that the page reads. Each mirrors a struct of the server.

export interface Answer {
  notes: string[];
}

export interface Page {
  total: number;
  has_more: boolean;
}

/** A node of the graph. */
export interface Row {
  name: string;
  qualified_name: string;
  label: string;
  file_path: string;
  start_line?: number;
  end_line?: number;
  parent_class?: string;
}

export interface Citation {
  path: string;
  start_line: number;
  end_line: number;
  symbol: string;
  kind: string;
  role: string;
  rationale: string;
  line_text: string;
}

export interface Listing extends Answer {
  path: string;
  language: string;
  total_lines: number;
  from: number;
  lines: { t: string; s?: string; to?: number }[][];
  targets: Row[];
  outline: { name: string; label: string; depth: number; start_line: number; end_line: number }[];
}

export interface Step extends Row {
  hop: number;
  via: string;
  line: number;
  from: string;
  confidence?: string;
}

export interface Trace extends Answer {
  function?: Row;
  suggestions?: Row[];
  candidates?: number;
  callers?: Step[];
  callees?: Step[];
  unresolved?: (Row & { line: number })[];
  callers_total: number;
  callees_total: number;
  unresolved_total: number;
  tests_left_out: number;
}

export interface Architecture extends Answer {
  overview: { name: string; about?: string; code_files: number; code_lines: number };
  languages: { language: string; lines: number; is_code: boolean }[];
  packages: { name: string; files: number; lines: number; key_symbols: string[] }[];
  entry_points: Row[];
  hotspots: (Row & { fan_in: number })[];
  boundaries: { from: string; to: string; uses: number; through: string[] }[];
  layers: { level: number; packages: string[] }[];
  routes: Route[];
  channels: Channel[];
  services: Service[];
  cycles: { kind: string; size: number; loop: string[] }[];
  pages: Record<string, Page>;
}

export interface Route {
  method: string;
  path: string;
  file_path: string;
  line: number;
  handlers: string[];
  callers: number;
  called_by?: string[];
}

export interface Channel {
  name: string;
  qualified_name: string;
  transport: string;
  emitters: string[];
  listeners: string[];
}

export interface Service {
  name: string;
  folder?: string;
  image?: string;
  defined: string[];
  calls: { to: string; confidence: string; evidence: { by: string; what: string; path: string; line: number }[] }[];
}

export interface Cell {
  name: string;
  folder?: boolean;
  lines: number;
  files: number;
  value: number;
  children?: Cell[];
}

export interface CodeMap extends Answer {
  root: Cell;
  clusters: string[];
}

export interface Risk {
  level: string;
  reasons: string[];
}

export interface Reached extends Row {
  hop: number;
  via?: string;
  through?: string;
}

export interface Changes extends Answer {
  base: string;
  changes: { path: string; old_path?: string; status: string; lines_added: number; lines_removed: number }[];
  seed_symbols: (Row & { change: string; risk: Risk })[];
  impacted: Reached[];
  tests: Reached[];
  routes?: Route[];
  usually_changed_too?: { path: string; with: string; together: number; of: number }[];
  risk: Risk;
  pages: Record<string, Page>;
}

export interface Table extends Answer, Page {
  columns: string[];
  rows: unknown[][];
}

export interface Status extends Answer {
  state: string;
  root: string;
  files_indexed: number;
  symbols_indexed: number;
  edges: number;
  index_bytes: number;
  languages: Record<string, number>;
  watched: boolean;
}

export interface Coverage extends Answer, Page {
  paths: { path: string; status: string; reason: string; depths?: Record<string, string> }[];
}

export interface Sky {
  names: string[];
  kinds: string[];
  parents: number[];
  paths: string[];
  lines: number[];
  places: number[];
  edges: number[];
  crossings: number[];
}

export interface Note {
  id: string;
  kind: string;
  title: string;
  body: string;
  author: string;
  written_at: string;
  anchor: string;
  anchor_status: string;
  path?: string;
  start_line?: number;
  end_line?: number;
  tags: string[];
}

export interface Version {
  version: number;
  author?: string;
  written_at?: string;
  content: string;
}

export interface Decisions extends Answer, Version {
  history?: Version[];
  decision_files?: { path: string; title: string }[];
  decision_files_total?: number;
}
