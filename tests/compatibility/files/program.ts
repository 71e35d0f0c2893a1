// Compiled, never run. A value that a program passes must still be accepted, and one that it is
// given must still have all that it had.

import * as now from "@ridgewalk/ridgewalk";
import * as testing from "@ridgewalk/ridgewalk/testing";
import type * as was from "./types.ts";

/** An optional member that has been dropped is no error in an assignment, so names are compared. */
type Accepted<Was extends Now, Now, _Names extends keyof Now = never> = Was;
type Given<Was, Now extends Was> = Now;

export type Passed = [
  Accepted<was.BlendRule, now.BlendRule, keyof was.BlendRule>,
  Accepted<was.BlendState, now.BlendState, keyof was.BlendState>,
  Accepted<was.Camera, now.Camera, keyof was.Camera>,
  Accepted<was.ClearValues, now.ClearValues, keyof was.ClearValues>,
  Accepted<was.DepthState, now.DepthState, keyof was.DepthState>,
  Accepted<was.DrawState, now.DrawState, keyof was.DrawState>,
  Accepted<was.HeightGrid, now.HeightGrid, keyof was.HeightGrid>,
  Accepted<was.Heights, now.Heights, keyof was.Heights>,
  Accepted<was.Image, now.Image, keyof was.Image>,
  Accepted<was.LandscapeOptions, now.LandscapeOptions, keyof was.LandscapeOptions>,
  Accepted<was.MapOptions, now.MapOptions, keyof was.MapOptions>,
  Accepted<was.Mesh, now.Mesh, keyof was.Mesh>,
  Accepted<was.Rectangle, now.Rectangle, keyof was.Rectangle>,
  Accepted<was.SceneOptions, now.SceneOptions, keyof was.SceneOptions>,
  Accepted<was.StencilState, now.StencilState, keyof was.StencilState>,
  Accepted<was.TerminalOptions, now.TerminalOptions, keyof was.TerminalOptions>,
  Accepted<was.TextureOptions, now.TextureOptions, keyof was.TextureOptions>,
  Accepted<was.ViewOptions, now.ViewOptions, keyof was.ViewOptions>,
  Accepted<was.BlendEquation, now.BlendEquation>,
  Accepted<was.BlendFactor, now.BlendFactor>,
  Accepted<was.Color, now.Color>,
  Accepted<was.Comparison, now.Comparison>,
  Accepted<was.Matrix4, now.Matrix4>,
  Accepted<was.Shader, now.Shader>,
  Accepted<was.StencilOperation, now.StencilOperation>,
  Accepted<was.Vector3, now.Vector3>,
  Accepted<was.CompareOptions, testing.CompareOptions, keyof was.CompareOptions>,
  Accepted<was.Image, testing.Image, keyof was.Image>,
  Accepted<was.SnapshotOptions, testing.SnapshotOptions, keyof was.SnapshotOptions>,
  Accepted<was.WithDepth, testing.WithDepth, keyof was.WithDepth>,
  Accepted<was.WithStencil, testing.WithStencil, keyof was.WithStencil>,
  Accepted<was.Color, testing.Color>,
];

export type Returned = [
  Given<was.Camera, now.Camera>,
  Given<was.DrawCounts, now.DrawCounts>,
  Given<was.HeightGrid, now.HeightGrid>,
  Given<was.HeightMap, now.HeightMap>,
  Given<was.Image, now.Image>,
  Given<was.Landscape, now.Landscape>,
  Given<was.MapInfo, now.MapInfo>,
  Given<was.Matrix4, now.Matrix4>,
  Given<was.Picture, now.Picture>,
  Given<was.Run, now.Run>,
];

type Draw = (target: now.Framebuffer, mesh: was.Mesh, state: was.DrawState) => was.DrawCounts;
type Ground = now.HeightMap | was.Heights;

export const library: {
  drawLines: Draw;
  drawTriangles: Draw;
  flatShader: (color: was.Color) => now.Shader;
  textureShader: (texture: now.Texture, index?: number) => now.Shader;
  lookAt: (eye: was.Vector3, target: was.Vector3, up?: was.Vector3) => was.Matrix4;
  multiply: (...matrices: readonly was.Matrix4[]) => was.Matrix4;
  orthographic: (
    left: number,
    right: number,
    bottom: number,
    top: number,
    near?: number,
    far?: number,
  ) => was.Matrix4;
  perspective: (fov: number, aspect: number, near: number, far: number) => was.Matrix4;
  rotation: (axis: was.Vector3, degrees: number) => was.Matrix4;
  scaling: (factors: was.Vector3) => was.Matrix4;
  translation: (offset: was.Vector3) => was.Matrix4;
  encodePng: (image: was.Image) => Promise<Uint8Array>;
  loadImage: (file: string | URL) => Promise<was.Image>;
  loadMap: (file: string | URL, options?: was.MapOptions) => Promise<was.HeightMap>;
  openLandscape: (map: Ground, options?: was.LandscapeOptions) => Promise<was.Landscape>;
  renderView: (
    map: Ground,
    options?: was.LandscapeOptions & was.ViewOptions,
  ) => Promise<was.Picture>;
  InputError: new (message?: string) => Error;
  Framebuffer: new (
    width: number,
    height: number,
  ) => was.WithDepth & was.WithStencil & { clear: (values?: was.ClearValues) => void };
  Texture: new (image: was.Image, options?: was.TextureOptions) => {
    sample: (u: number, v: number, level?: number) => Required<was.Color>;
    paint: (run: now.Run, index?: number) => void;
  };
  TerminalScreen: new (options?: was.TerminalOptions) => {
    readonly width: number;
    readonly height: number;
    present: (image: was.Image) => Promise<void>;
  };
} = now;

type AtPixel<Target, Value> = (
  target: Target,
  x: number,
  y: number,
  expected: Value,
  options?: was.CompareOptions,
) => void;

export const assertions: {
  assertPixel: AtPixel<was.Image, was.Color>;
  assertDepth: AtPixel<was.WithDepth, number>;
  assertStencil: (target: was.WithStencil, x: number, y: number, expected: number) => void;
  assertImage: (actual: was.Image, expected: was.Image, options?: was.CompareOptions) => void;
  assertSnapshot: (
    image: was.Image,
    reference: string | URL,
    options?: was.SnapshotOptions,
  ) => Promise<void>;
} = testing;
