// What Trailblaze adds to QuickJS.

interface Console {
  log(...values: unknown[]): void;
  info(...values: unknown[]): void;
  warn(...values: unknown[]): void;
  error(...values: unknown[]): void;
  /** Not in QuickJS. */
  debug(...values: unknown[]): void;
}
declare var console: Console;

interface Headers extends Iterable<[string, string]>, Record<string, any> {
  get(name: string): string | null;
  has(name: string): boolean;
  forEach(visit: (value: string, name: string) => void): void;
  keys(): Iterable<string>;
  values(): Iterable<string>;
  entries(): Iterable<[string, string]>;
}

interface RequestInit {
  method?: string;
  headers?: object;
  /** QuickJS sends it as a string. */
  body?: unknown;
  /** QuickJS ignores it. */
  signal?: unknown;
}

interface Response {
  readonly ok: boolean;
  readonly status: number;
  readonly statusText: string;
  readonly url: string;
  readonly headers: Headers;
  text(): Promise<string>;
  json(): Promise<any>;
}

/** It follows redirects, and rejects only when no response arrives. */
declare function fetch(url: string | object, request?: RequestInit): Promise<Response>;

// QuickJS lacks these, but Trailblaze's own type check allows them and so does this one.
// trailblaze-lsp knows each tool's runtime, and reports their use itself.

/** Not in QuickJS: wait with `ctx.tools.sleep`. */
declare function setTimeout(later: (...values: any[]) => void, ...rest: any[]): any;
/** Not in QuickJS. */
declare var
  clearTimeout: any, AbortController: new () => AbortController, AbortSignal: any,
  DOMException: any, Headers: any, URL: any, URLSearchParams: any;

interface AbortController {
  signal: AbortSignal;
  abort(reason?: unknown): void;
}
interface AbortSignal extends Record<string, any> {
  addEventListener(kind: string, listener: (event: any) => void, options?: unknown): void;
}
interface DOMException extends Error, Record<string, any> {}
interface URL extends Record<string, any> {}
interface URLSearchParams extends Record<string, any> {}
