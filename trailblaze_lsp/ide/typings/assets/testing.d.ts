// `@trailblaze/scripting/testing`: stand-ins for unit tests of tools.

import type { MatchDescriptor, TrailblazeClient, TrailblazeContext, TrailblazeDevice, TrailblazeTarget } from "./index";

export interface MockCall {
  tool: string;
  args: Record<string, any>;
}

export interface MockStubResponse {
  textContent?: string;
  structuredContent?: unknown;
  /** Makes the call fail. */
  errorMessage?: string;
}

/** Releases add members to the mocks, so unknown ones are allowed. */
interface Recorder extends TrailblazeClient, Record<string, any> {
  /** Every call so far, in order. */
  calls: MockCall[];
}

export interface MockTrailblazeClient extends Recorder {
  /** Sets the answer of one tool. */
  stub(name: string, answer: MockStubResponse): void;
  reset(): void;
}

export interface QueuedFindMatchesClient extends Recorder {
  /** Each call of `findMatches` takes the next answer. */
  queueFindMatches(answers: MatchDescriptor[][]): void;
  /** Each call of `waitUntilNotVisible` takes the next answer. */
  queueWaitUntilNotVisible(answers: boolean[]): void;
}

export interface CreateMockContextOptions extends Record<string, any> {
  platform: TrailblazeDevice["platform"];
  device?: Partial<TrailblazeDevice>;
  target?: TrailblazeTarget;
  memory?: Record<string, unknown>;
}

export declare function createMockClient(): MockTrailblazeClient;
export declare function createQueuedFindMatchesClient(): QueuedFindMatchesClient;
export declare function createMockContext(options: CreateMockContextOptions): TrailblazeContext;

export {};
