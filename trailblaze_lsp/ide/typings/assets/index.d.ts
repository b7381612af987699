/// <reference path="./globals.d.ts" />

// Declaring tools

/** What a handler is: it gets the call's arguments, and the means to act. */
type Handler<Input, Result> = (input: Input, ctx: ToolContext) => Result | Promise<Result>;
type NoInput = Record<string, never>;
type Platform = "android" | "ios" | "web" | "desktop";

/** The input type of a tool that takes no arguments. */
export interface EmptyInput {}

/** A declared tool. A unit test calls it with a mock context and a mock client. */
export type TypedToolDefinition<Input = NoInput, Result = string> = (
  input: Input,
  raw: TrailblazeContext | undefined,
  client: TrailblazeClient,
) => Promise<Result>;

/** Trailblaze reads a spec without running it, so only literal values count. */
export interface TrailblazeTypedToolSpec<Input = any> {
  /** Takes the place of the comment above the export. */
  description?: string;
  /** `inProcess`, the default, is QuickJS. `subprocess` is Bun, with Node's modules. */
  runtime?: "inProcess" | "subprocess";
  /** Leave it out for every platform. */
  supportedPlatforms?: readonly AnyCase<Uppercase<Platform>>[];
  /** Driver keys, such as `playwright-native`. Leave it out for every driver. */
  supportedDrivers?: readonly string[];
  /** Segments that the device's classifier must all have. */
  requiredClassifiers?: readonly string[];
  /** Hides the tool when the trail runs on the device itself. */
  requiresHost?: boolean;
  /** False keeps it from the agent. Recordings and scripts can still call it. */
  surfaceToLlm?: boolean;
  isRecordable?: boolean;
  /** The arguments that logs show as `<redacted>`. */
  sensitiveArgNames?: readonly string[];
  /** JSON Schema. Only a subprocess enforces it. */
  inputSchema?: object;
  /** @deprecated Declare the tool with `trailblaze.trailhead`. */
  trailhead?: TrailheadSpec<Input>;
  /** @deprecated Trailblaze ignores it. */
  requiresContext?: boolean;
}

export interface TrailheadSpec<Input = any> {
  /** The id of the waypoint that the trailhead ends on. */
  to?: string;
  /** @deprecated Trailblaze ignores it. */
  dynamic?: boolean;
  /** Runs once the trail has ended, however it ended. */
  teardown?: (input: Input, ctx: ToolContext, ended: TrailRun) => TeardownResult | Promise<TeardownResult>;
}

export interface TrailblazeTrailheadSpec<Input = any>
  extends TrailblazeTypedToolSpec<Input>, TrailheadSpec<Input> {}

/** The spec of a tool that a subprocess registers by name. Its schemas are zod's. */
export interface TrailblazeToolSpec {
  description?: string;
  inputSchema?: object;
  outputSchema?: object;
  _meta?: object;
}

/** An MCP result. */
export interface TrailblazeToolResult {
  content: readonly object[];
  structuredContent?: unknown;
  /** True fails the call. */
  isError?: boolean;
}

export type TrailblazeToolHandler = (
  input: Record<string, any>,
  raw: TrailblazeContext | undefined,
  client: TrailblazeClient,
) => TrailblazeToolResult | Promise<TrailblazeToolResult>;

export interface DeviceClassifierInput {
  platform: string;
  /** The classifier that Trailblaze would use, as segments. */
  key: string[];
  model?: string;
  manufacturer?: string;
}
export type DeviceClassifier = (facts: DeviceClassifierInput) => string[];

export interface RunOptions {
  name?: string;
  version?: string;
}

/** Declares a tool, which is named after the constant that exports it. */
export declare function tool<Input = NoInput, Result = string>(
  handler: Handler<Input, Result>,
): TypedToolDefinition<Input, Result>;
export declare function tool<Input = NoInput, Result = string>(
  spec: TrailblazeTypedToolSpec<Input>,
  handler: Handler<Input, Result>,
): TypedToolDefinition<Input, Result>;
/** Registers a tool by name. Only a subprocess can, and it must then call `run`. */
export declare function tool(name: string, spec: TrailblazeToolSpec, handler: TrailblazeToolHandler): void;

/** Declares a tool that brings the app to where a trail starts. */
export declare function trailhead<Input = NoInput, Result = string>(
  handler: Handler<Input, Result>,
): TypedToolDefinition<Input, Result>;
export declare function trailhead<Input = NoInput, Result = string>(
  spec: TrailblazeTrailheadSpec<Input>,
  handler: Handler<Input, Result>,
): TypedToolDefinition<Input, Result>;

/** Declares the function that names a device, and so chooses its recordings. */
export declare function deviceClassifier(
  segmentsOf: (facts: DeviceClassifierInput) => readonly string[],
): DeviceClassifier;

/** Serves the tools registered by name. It throws in QuickJS. */
export declare function run(options?: RunOptions): Promise<void>;

export declare const trailblaze: {
  tool: typeof tool;
  trailhead: typeof trailhead;
  deviceClassifier: typeof deviceClassifier;
  run: typeof run;
};

/** A failure with `data` for whoever catches it. */
export declare class ToolError<Data = any> extends Error {
  constructor(message: string, details?: { data?: Data; cause?: unknown });
  readonly data: Data;
}

// Calling tools

/** Each tool's `args` and `result`. A trailmap's `trailblaze-client.d.ts` fills it in. */
export interface TrailblazeToolMap {}
export type TrailblazeToolEntry = { args: unknown; result: unknown };

/** Trailblaze's own `trailblaze-client.d.ts` leaves some framework tools to the SDK. Ours says that it does not. */
export interface TrailblazeToolMapTraits {}

type Reachable = TrailblazeToolMapTraits extends { listsFrameworkTools: true }
  ? TrailblazeToolMap
  : TrailblazeToolMap & Omit<FrameworkToolMap, keyof TrailblazeToolMap>;

type Part<Entry, Key extends string> = Entry extends Record<Key, infer Value> ? Value : never;
type Method<Args, Returned> = {} extends Args ? (args?: Args) => Returned : (args: Args) => Returned;

/** Only a subprocess can pass a function, or a bare expression. */
interface Evaluate {
  (args: { script: string }): Promise<string>;
  (expression: string): Promise<string>;
  <Values extends unknown[], Result>(inPage: (...values: Values) => Result, ...values: Values): Promise<Awaited<Result>>;
}

type Methods<Tools> = {
  [Name in keyof Tools]: Name extends "web_evaluate"
    ? Evaluate
    : Method<Part<Tools[Name], "args">, Promise<Part<Tools[Name], "result">>>;
};
export type TrailblazeToolMethods = Methods<Reachable>;

export interface TrailblazeClient {
  /** The tools that this trailmap can reach. A call that fails rejects. */
  tools: TrailblazeToolMethods;
  host: TrailblazeHostMethods;
}

export interface TrailblazeCallToolResult {
  success: true;
  textContent: string;
  structuredContent?: unknown;
  errorMessage: string;
}

// The context

interface Surroundings {
  memory: TrailblazeMemory;
  device: TrailblazeDevice;
  /** A web session has none. */
  target?: TrailblazeTarget;
}

/** A handler's `ctx`. It has no environment variables: pass values in `memory` or as arguments. */
export interface ToolContext extends Surroundings, TrailblazeClient {
  /** The computer that runs the tool, and the Kotlin functions that it offers. */
  host: TrailblazeHost;
  session: TrailblazeToolSession;
  history: ToolHistory;
  /** For a trailhead, what the last run left for it to reuse. */
  previousRun: PreviousRun | null;
  /** The streams that this session has captured. */
  events: SessionEvents;
  surveys: TrailblazeSurveys;
  /** The screen's pixels. */
  screen: TrailblazeScreen;
}

/** The context of a plain function, or of a tool registered by name. */
export interface TrailblazeContext extends Surroundings {
  sessionId: string;
  /** Only in a subprocess. */
  invocationId: string;
  /** Only in a subprocess. */
  logger: TrailblazeLogger;
  host?: TrailblazeHostPlatform;
  baseUrl?: string;
  runtime?: string;
}

/** Reads the context from the `_meta` of an MCP request. */
export declare function fromMeta(meta: unknown, logger?: TrailblazeLogger): TrailblazeContext | undefined;

export type TrailblazeLogLevel = "debug" | "info" | "warn" | "error";
export type TrailblazeLogger = Record<TrailblazeLogLevel, (message: string, fields?: object) => void>;

/** The trail's memory as the tool found it, without secrets. Writes count only if the tool succeeds. */
export interface TrailblazeMemory {
  has(key: string): boolean;
  keys(): string[];
  get(key: string): string | undefined;
  /** Undefined too when the value is not JSON. */
  getJson<Value = unknown>(key: string): Value | undefined;
  set(key: string, value: string): void;
  setJson<Value>(key: string, value: Value): void;
  delete(key: string): void;
  /** Fills in `{{key}}` and `${key}`. */
  interpolate(text: string): string;
}

export interface TrailblazeMemoryKeysByTrailmap {}
export type TrailblazeMemoryKey = string;
export type TrailblazeMemoryKeyArg = string;
/** `memoryKeys.<trailmap>.<key>` is the text of that key. */
export declare const memoryKeys: TrailblazeMemoryKeysByTrailmap & Record<string, Record<string, string>>;

export interface TrailblazeDevice {
  platform: Platform;
  /** The driver's key, such as `playwright-native`. */
  driverType: string;
  /** The same as `driverType`. */
  driver: string;
  instanceId: string;
  classifiers?: string[];
  widthPixels: number;
  heightPixels: number;
  /** Never on the web. */
  trailblazePort?: number;
}

export interface TrailblazeTarget {
  id: string;
  displayName?: string;
  appIds: string[];
  /** The one of `appIds` that is installed. */
  appId?: string;
  /** `appId`, else the first of `appIds`, else the default. */
  resolveAppId(fallback?: { defaultAppId?: string }): string | undefined;
  baseUrls?: string[];
  resolvedBaseUrl?: string;
  resolveBaseUrl(fallback?: { defaultBaseUrl?: string }): string | undefined;
}

export interface TrailblazeHostPlatform {
  /** Null when the tool itself runs on an Android device. */
  readonly os: TrailblazeHostOs | null;
  /** That of the process, not of the CPU. Null on an Android device, or if it is neither. */
  readonly arch: TrailblazeHostArch | null;
}

export interface TrailblazeHostFunctionMap {}
/** Which host functions exist depends on the build of Trailblaze. */
export type TrailblazeHostMethods = Methods<TrailblazeHostFunctionMap> &
  Record<string, (args?: any) => Promise<any>>;
export type TrailblazeHost = TrailblazeHostPlatform & TrailblazeHostMethods;

/** A call that is described now and made later. */
export interface TrailblazeToolCall<Name extends string = string> {
  readonly tool: Name;
  readonly args: unknown;
}
export type TrailblazeCleanupCalls = {
  [Name in keyof Reachable]: Method<Part<Reachable[Name], "args">, TrailblazeToolCall<Name & string>>;
};

export interface TrailblazeToolSession {
  /** Queues calls for the end of the trail, whatever its verdict. `describe` runs now, and must not use `ctx.tools`. */
  addCleanup(
    describe: (later: TrailblazeCleanupCalls) => TrailblazeToolCall | readonly TrailblazeToolCall[],
  ): Promise<void>;
}

export type HistorySection = "trailhead" | "trail" | "teardown";

export interface ToolHistory {
  /** The calls so far, of one section or of all. */
  toolCalls(section?: HistorySection): Promise<ToolCall[]>;
}

export interface ToolCall {
  name: string;
  /** With tokens filled in. */
  args: Record<string, unknown>;
  /** As they were written. */
  rawArgs: Record<string, unknown>;
  startedAt: number;
  /** Null until the call ends, like `outcome`. */
  endedAt: number | null;
  outcome: { success: boolean; message: string | null } | null;
  /** Those that it made. */
  calls: ToolCall[];
  device: string | null;
  memory: MemoryChange;
}

/** The calls as an indented list, for a log. */
export declare function formatToolCalls(calls: readonly ToolCall[]): string;

export type TrailOutcome = "passed" | "failed" | "cancelled" | "setup-failed";

export interface TrailRun {
  outcome: TrailOutcome;
  events: TrailEvents;
}

export interface TeardownResult {
  /** Whether the next run may skip the setup. */
  reusable: boolean;
  reason: string;
  /** JSON for the next run's `ctx.previousRun`. */
  state?: Record<string, any>;
}

export interface PreviousRun extends Omit<TeardownResult, "reusable"> {
  sessionId: string;
  trailheadEndWaypoint?: string;
  /** Says that the setup is being reused, then runs `finish`. */
  reuse<Value>(reason: string, finish?: () => Promise<Value>): Promise<Value | undefined>;
}

// Selectors

type Dialect = "androidAccessibility" | "androidMaestro" | "androidView" | "compose" | "iosAxe" | "iosMaestro" | "web";
type MatchOf<Name extends Dialect> = NonNullable<TrailblazeNodeSelector[Name]>;

export type DriverNodeMatchAndroidAccessibility = MatchOf<"androidAccessibility">;
export type DriverNodeMatchAndroidMaestro = MatchOf<"androidMaestro">;
export type DriverNodeMatchAndroidView = MatchOf<"androidView">;
export type DriverNodeMatchCompose = MatchOf<"compose">;
export type DriverNodeMatchIosAxe = MatchOf<"iosAxe">;
export type DriverNodeMatchIosMaestro = MatchOf<"iosMaestro">;
export type DriverNodeMatchWeb = MatchOf<"web">;

/** `selectors.web(match)` is `{ web: match }`. */
export declare const selectors: { [Name in Dialect]: (match: MatchOf<Name>) => TrailblazeNodeSelector };

/** The answers for the selectors that were captured. Asking about any other throws. */
export interface ViewHierarchy {
  findAll(captured: TrailblazeNodeSelector): MatchDescriptor[];
  find(captured: TrailblazeNodeSelector): MatchDescriptor | null;
  visible(captured: TrailblazeNodeSelector): boolean;
}

/** Looks for each of the selectors now. A handler's `ctx` serves as `caller`. */
export declare function captureViewHierarchy(
  caller: Pick<TrailblazeClient, "tools">,
  wanted: readonly TrailblazeNodeSelector[],
): Promise<ViewHierarchy>;

export interface ConditionalAction {
  id: string;
  description: string;
  condition(screen: ViewHierarchy): boolean;
  action(): Promise<unknown>;
  /** If it holds already the action is skipped. It must hold afterwards. */
  postcondition?(screen: ViewHierarchy): boolean;
}

/** Runs in order the actions whose condition holds on `screen`, and returns their ids. */
export declare function runConditionalActions(
  caller: Pick<TrailblazeClient, "tools">,
  actions: readonly ConditionalAction[],
  screen?: ViewHierarchy,
): Promise<{ handled: string[] }>;

export declare class ConditionalActionFailedError extends Error {
  constructor(...details: any[]);
  readonly conditionalActionId: string;
}

// The arguments and results of framework tools

export type Bounds = Types.Bounds;
export type MatchDescriptor = Types.MatchDescriptor;
export type InstalledApp = Types.InstalledApp;
export type ListInstalledAppsResult = Types.ListInstalledAppsResult;
export type ListInstalledAppsDetailedResult = Types.ListInstalledAppsDetailedResult;
export type IosKeychainArgs = FrameworkToolMap["ios_keychain"]["args"];
export type IosKeychainItem = Types.IosKeychainItem;
export type IosKeychainResult = Types.IosKeychainResult;
export type IosSimctlArgs = FrameworkToolMap["ios_simctl"]["args"];
export type IosSimctlResult = Types.IosSimctlResult;
export type IosSimctlTools = Methods<Pick<FrameworkToolMap, "ios_simctl">>;

/** `ios_simctl`, with a `ToolError` if it times out or exits with anything but 0. */
export declare function simctlOrThrow(
  caller: IosSimctlTools,
  argv: readonly string[],
  rest?: Omit<IosSimctlArgs, "argv">,
): Promise<IosSimctlResult>;

// Declared by name only, so that no use of them is an error: zod, pixels, events and surveys

export declare const z: any;
export declare namespace z {
  type infer<Schema> = any;
  type input<Schema> = any;
  type output<Schema> = any;
  type ZodType<Output = any, Input = any> = any;
}

export declare const
  cantCheckVerdict: any, checkRegion: any, colorCounts: any, deltaE2000: any, parseHex: any,
  percent: any, rgbHex: any, rgbToLab: any, topColorShares: any,
  RegionDefaults: any, RegionFailureCode: any, RegionOutcome: any;

export type {
  Untyped as ColorShare, Untyped as Lab, Untyped as PixelBox, Untyped as PixelPredicate,
  Untyped as Rgb, Untyped as Rgba, Untyped as ScreenImage, Untyped as ScreenImageOptions,
  Untyped as RegionCheckInput, Untyped as RegionCheckOptions, Untyped as RegionRule, Untyped as RuleVerdict,
  Untyped as EventMatch, Untyped as EventMatchValue, Untyped as SessionEvent, Untyped as TrailEventsQueryOptions,
  Untyped as SessionEventsCountResult, Untyped as SessionEventsMark, Untyped as SessionEventsQueryOptions,
  Untyped as SessionEventsQueryResult, Untyped as SessionEventsScan, Untyped as SessionEventsSince,
  Untyped as SurveyRunFinding, Untyped as SurveyRunOptions, Untyped as SurveyRunResult,
};
type Untyped<Argument = any> = any;
export type MemoryChange = any;
export type RegionFailureCode = any;
export type RegionOutcome = any;
export type SessionEvents = any;
export type TrailEvents = any;
export type TrailblazeScreen = any;
export type TrailblazeSurveys = any;
export interface TrailblazeSurveyMap {}

// From the framework data
