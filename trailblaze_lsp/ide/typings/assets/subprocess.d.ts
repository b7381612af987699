// What a tool with `runtime: "subprocess"` gets from Bun, by name only.

declare module "node:*";
declare module "bun";
declare module "bun:*";
declare module "child_process";
declare module "crypto";
declare module "fs";
declare module "fs/promises";
declare module "os";
declare module "path";
declare module "url";
declare module "util";

declare var
  Bun: any, process: any, require: any, __dirname: string, __filename: string,
  setInterval: any, clearInterval: any, queueMicrotask: any, structuredClone: any,
  atob: any, btoa: any, crypto: any, performance: any,
  Blob: any, Buffer: any, FormData: any, Request: any, Response: any, TextDecoder: any, TextEncoder: any;

interface Buffer extends Record<string, any> {}
interface Console extends Record<string, any> {}
interface ImportMeta extends Record<string, any> {}
interface RequestInit extends Record<string, any> {}
interface Response extends Record<string, any> {}
