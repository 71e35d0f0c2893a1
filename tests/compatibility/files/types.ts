// The types that the release exported, as it declared them.

export interface BlendRule {
  readonly source: BlendFactor;
  readonly destination: BlendFactor;
  readonly equation?: BlendEquation;
}

export interface BlendState extends BlendRule {
  readonly alpha?: BlendRule;
  readonly constant?: Color;
}

export interface Camera {
  readonly col: number;
  readonly row: number;
  readonly alt: number;
  readonly heading: number;
  readonly pitch: number;
}

export interface ClearValues {
  readonly color?: Color;
  readonly depth?: number;
  readonly stencil?: number;
}

export interface DepthState {
  readonly test?: Comparison;
  readonly write?: boolean;
  readonly mode?: "z/w" | "1/w";
}

export interface DrawCounts {
  readonly covered: number;
  readonly drawn: number;
}

export interface DrawState {
  readonly transform?: Matrix4;
  readonly shader?: Shader;
  readonly depth?: DepthState;
  readonly stencil?: StencilState;
  readonly blend?: "alpha" | "add" | BlendState;
  readonly cull?: "none" | "back" | "front";
  readonly scissor?: Rectangle;
}

export interface HeightGrid {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
  readonly col0: number;
  readonly row0: number;
  readonly stride: number;
  readonly fullScale: number | null;
  readonly cellSize: readonly [number, number] | null;
  readonly metresPerValue: number | null;
}

export interface HeightMap {
  readonly grid: HeightGrid;
  readonly cave?: { readonly ceiling: Float32Array; readonly water: Float32Array };
  readonly info: MapInfo;
}

export interface Heights {
  readonly width: number;
  readonly height: number;
  readonly values: ArrayLike<number>;
}

export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export interface Landscape extends Disposable {
  readonly notes: readonly string[];
  render(options?: ViewOptions): Promise<Picture>;
  close(): void;
}

export interface LandscapeOptions extends SceneOptions {
  readonly drape?: Image;
  readonly texture?: Image;
  readonly waterTexture?: Image;
  readonly skyTexture?: Image;
  readonly flake?: Image;
  readonly threads?: number;
}

export interface MapInfo {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly min: number | null;
  readonly max: number | null;
  readonly nodataCount: number;
  readonly cellSizeM: readonly [number, number] | null;
  readonly metresPerValue: number | null;
  readonly crs: string | null;
  readonly bounds: readonly [number, number, number, number] | null;
  readonly notes: readonly string[];
  readonly samples: readonly (number | null)[];
}

export interface MapOptions {
  readonly channel?: "r" | "g" | "b";
  readonly encoding?: "auto" | "gray" | "terrain-rgb" | "terrarium";
  readonly raw?: readonly [number, number];
  readonly rawType?: "u8" | "u16le" | "u16be" | "i16le" | "i16be" | "f32le" | "f32be";
  readonly nodata?: number;
  readonly flipY?: boolean;
  readonly maxSize?: number;
  readonly crop?: readonly [number, number, number, number];
  readonly cave?: boolean;
  readonly at?: readonly (readonly [number, number])[];
  readonly onProgress?: (share: number) => void;
}

export interface Mesh {
  readonly positions: ArrayLike<number>;
  readonly positionSize?: 2 | 3 | 4;
  readonly attributes?: ArrayLike<number>;
  readonly indices?: ArrayLike<number>;
}

export interface Picture extends Image {
  readonly depth: Float32Array;
  readonly stencil: Uint8Array;
  readonly camera: Camera;
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Run {
  readonly x: number;
  readonly y: number;
  readonly length: number;
  readonly primitive: number;
  readonly front: boolean;
  readonly colors: Uint8ClampedArray;
  set(pixel: number, red: number, green: number, blue: number, alpha?: number): void;
  discard(pixel: number): void;
  attribute(pixel: number, index: number): number;
  slopeX(pixel: number, index: number): number;
  slopeY(pixel: number, index: number): number;
  distance(pixel: number): number;
}

export interface SceneOptions {
  readonly heights?: readonly [number, number];
  readonly cellSize?: readonly [number, number];
  readonly exaggerate?: number;
  readonly step?: number;
  readonly detail?: number;
  readonly quality?: "high" | "plain";
  readonly sun?: readonly [number, number];
  readonly water?: number | "off";
  readonly fog?: number | "off";
  readonly skyHeight?: number;
  readonly palette?: "natural" | "elevation" | "gray" | "slope";
  readonly maxSlope?: number;
  readonly contours?: number;
  readonly winter?: boolean;
  readonly snowCount?: number;
  readonly snowSpeed?: number;
  readonly snowSize?: number;
  readonly snowRange?: readonly [number, number];
  readonly seed?: number;
}

export interface StencilState {
  readonly test?: Comparison;
  readonly reference?: number;
  readonly readMask?: number;
  readonly writeMask?: number;
  readonly fail?: StencilOperation;
  readonly depthFail?: StencilOperation;
  readonly pass?: StencilOperation;
}

export interface TerminalOptions {
  readonly columns?: number;
  readonly rows?: number;
  readonly colors?: "truecolor" | "256";
  readonly tolerance?: number;
  readonly output?: { write(bytes: Uint8Array): number | Promise<number> };
}

export interface TextureOptions {
  readonly filter?: "nearest" | "bilinear" | "trilinear";
  readonly wrap?: "repeat" | "clamp" | "mirror";
}

export interface ViewOptions {
  readonly width?: number;
  readonly height?: number;
  readonly samples?: number;
  readonly camera?: Camera;
  readonly view?: "walk" | "fly" | "orbit";
  readonly fov?: number;
  readonly frame?: number;
  readonly time?: number;
  readonly wireframe?: boolean;
  readonly reflection?: boolean;
  readonly snow?: boolean;
}

export type BlendEquation = "add" | "subtract" | "reverseSubtract" | "min" | "max";

export type BlendFactor =
  | "zero"
  | "one"
  | "sourceColor"
  | "oneMinusSourceColor"
  | "sourceAlpha"
  | "oneMinusSourceAlpha"
  | "destinationColor"
  | "oneMinusDestinationColor"
  | "destinationAlpha"
  | "oneMinusDestinationAlpha"
  | "constantColor"
  | "oneMinusConstantColor"
  | "constantAlpha"
  | "oneMinusConstantAlpha"
  | "sourceAlphaSaturate";

export type Color = readonly [number, number, number, number?];

export type Comparison =
  | "never"
  | "less"
  | "equal"
  | "lessEqual"
  | "greater"
  | "notEqual"
  | "greaterEqual"
  | "always";

export type Matrix4 = ArrayLike<number>;

export type Shader = (run: Run) => void;

export type StencilOperation =
  | "keep"
  | "zero"
  | "replace"
  | "increment"
  | "decrement"
  | "invert"
  | "incrementWrap"
  | "decrementWrap";

export type Vector3 = readonly [number, number, number];

export interface CompareOptions {
  readonly tolerance?: number;
}

export interface SnapshotOptions extends CompareOptions {
  readonly update?: boolean;
}

export interface WithDepth extends Image {
  readonly depth: Float32Array;
}

export interface WithStencil extends Image {
  readonly stencil: Uint8Array;
}
