// `@trailblaze/scripting/matcher`: matches selectors against a captured screen.

import type { Bounds, TrailblazeNodeSelector } from "./index";

export type {
  Bounds, MatchDescriptor, TrailblazeNodeSelector,
  DriverNodeMatchAndroidAccessibility, DriverNodeMatchAndroidMaestro, DriverNodeMatchAndroidView,
  DriverNodeMatchCompose, DriverNodeMatchIosAxe, DriverNodeMatchIosMaestro, DriverNodeMatchWeb,
} from "./index";

/** What the driver says of a node. The fields differ from driver to driver. */
export type DriverNodeDetail = Record<string, any>;
export type {
  DriverNodeDetail as DriverNodeDetailAndroidAccessibility, DriverNodeDetail as DriverNodeDetailAndroidMaestro,
  DriverNodeDetail as DriverNodeDetailAndroidView, DriverNodeDetail as DriverNodeDetailCompose,
  DriverNodeDetail as DriverNodeDetailIosAxe, DriverNodeDetail as DriverNodeDetailIosMaestro,
  DriverNodeDetail as DriverNodeDetailWeb, DriverNodeDetail as AndroidCollectionInfo,
  DriverNodeDetail as AndroidCollectionItemInfo, DriverNodeDetail as AndroidRangeInfo,
};

export interface TrailblazeNode {
  nodeId: number;
  driverDetail: DriverNodeDetail;
  bounds?: Bounds | null;
  children?: readonly TrailblazeNode[];
  ref?: string | null;
}

type Point = { x: number; y: number };
type Test = (candidate: TrailblazeNode) => boolean;

export type MatchDialect = string;
export type ResolveResult =
  | { kind: "noMatch"; selector: TrailblazeNodeSelector }
  | { kind: "singleMatch"; node: TrailblazeNode }
  | { kind: "multipleMatches"; selector: TrailblazeNodeSelector; nodes: TrailblazeNode[] };

export declare function resolve(tree: TrailblazeNode, wanted: TrailblazeNodeSelector, ...rest: any[]): ResolveResult;
export declare function resolveToCenter(tree: TrailblazeNode, wanted: TrailblazeNodeSelector, ...rest: any[]): Point | null;
export declare function matchesPattern(...values: any[]): boolean;

/** The node and all that are under it. */
export declare function aggregate(tree: TrailblazeNode): TrailblazeNode[];
export declare function findAllNodes(tree: TrailblazeNode, test: Test): TrailblazeNode[];
export declare function findFirst(tree: TrailblazeNode, test: Test): TrailblazeNode | null;
export declare function hitTest(tree: TrailblazeNode, x: number, y: number): TrailblazeNode | null;
export declare function withRefs(tree: TrailblazeNode, refs: any): TrailblazeNode;
export declare function centerPoint(node: TrailblazeNode): Point | null;

export declare const IOS_AXE_INTERACTIVE_ROLES: ReadonlySet<string>;
export declare const resolveText: (of: DriverNodeDetail) => string | null;
export declare const hasIdentifiableProperties: (of: DriverNodeDetail) => boolean;
export declare const isInteractive: (of: DriverNodeDetail) => boolean;

type Measure = (box: Bounds) => number;
type Relation = (first: Bounds, second: Bounds) => boolean;
export declare const boundsWidth: Measure, boundsHeight: Measure, boundsCenterX: Measure, boundsCenterY: Measure;
export declare const boundsContains: Relation, boundsIntersects: Relation;
export declare function boundsContainsPoint(box: Bounds, x: number, y: number): boolean;

export {};
