// `--quality plain` in GLSL. Positions are in ground space, and `eye` is mirrored with the picture.
// The water leaves out the lake's bed, which Ridgewalk shows in the shallows.

const UNIFORMS = `
  uniform mat4 toClip;
  uniform vec4 eye;      // w: one over the distance at which fog hides everything
  uniform vec4 scales;   // per ground unit: the surface's u and v, the detail, the waves
  uniform vec4 water;    // rgb: its colour; w: its level
  uniform vec4 drift;    // xy: of the waves; zw: of the clouds
  uniform vec4 hazeLeft, hazeStep, paint;`;

const FOGGED = `
  vec3 fogged(vec3 colour, vec3 offset) {
    float clear = max(1.0 - length(offset) * eye.w, 0.0);
    return mix(hazeLeft.rgb + hazeStep.rgb * gl_FragCoord.x, colour, clear * clear);
  }`;

const CLOUDS = `
  uniform sampler2D clouds;
  uniform vec4 cloud;    // x: height above the eye; y: per ground unit; z: least density
  vec2 onClouds(vec3 ray) {
    return (eye.xy + ray.xy * (cloud.x / max(ray.z, 0.004))) * cloud.y + drift.zw;
  }`;

const PLACED = `${UNIFORMS}
  in vec3 position;
  out vec3 place;
  void main() { place = position; gl_Position = toClip * vec4(position, 1.0); }`;

export const SHADERS = {
  ground: [
    `${UNIFORMS}
    in vec3 position;
    out vec3 place;
    void main() {
      place = position;
      gl_Position = toClip * vec4(position, 1.0);
      gl_ClipDistance[0] = position.z - water.w;
    }`,
    `${UNIFORMS} ${FOGGED}
    uniform sampler2D surface, detail;
    in vec3 place;
    void main() {
      vec4 base = texture(surface, place.xy * scales.xy);
      float grain = texture(detail, place.xy * scales.z).r - 0.5;
      gl_FragColor = vec4(fogged(base.rgb * (1.0 + 2.0 * grain * base.a), place - eye.xyz), 1.0);
    }`,
  ],
  flat: [PLACED, `${UNIFORMS} void main() { gl_FragColor = paint; }`],
  water: [
    PLACED,
    `${UNIFORMS} ${FOGGED}
    uniform sampler2D waves;
    in vec3 place;
    void main() {
      float wave = texture(waves, place.xy * scales.w + drift.xy).r - 0.5;
      gl_FragColor = vec4(fogged(water.rgb, place - eye.xyz), 0.5 - wave / 16.0);
    }`,
  ],
  // A coarse grid over the screen, at the far plane, whose vertices have the clear sky's colour.
  sky: [
    `${UNIFORMS} ${CLOUDS}
    uniform mat4 toRay;
    in vec2 position;
    in vec3 colour;
    out vec3 clear, ray;
    out float weather;
    void main() {
      clear = colour;
      ray = (toRay * vec4(position, 1.0, 0.0)).xyz;
      weather = textureLod(clouds, onClouds(ray).yx * 0.23, 2.0).r * 102.0 - cloud.z;
      gl_Position = vec4(position, 1.0, 1.0);
    }`,
    `${UNIFORMS} ${CLOUDS}
    uniform vec4 cloudLit, cloudShade;
    in vec3 clear, ray;
    in float weather;
    void main() {
      float thickness = texture(clouds, onClouds(ray)).r * 153.0 + weather;
      float dense = clamp(thickness / 48.0, 0.0, 1.0);
      float cover = dense * (2.0 - dense) * 0.96 * smoothstep(0.004, 0.16, ray.z);
      vec3 colour = mix(cloudShade.rgb, cloudLit.rgb, clamp(0.92 - thickness * 0.007, 0.0, 1.0));
      gl_FragColor = vec4(mix(clear, colour, cover), 1.0);
    }`,
  ],
  clearSky: [
    `in vec2 position;
    in vec3 colour;
    out vec3 clear;
    void main() { clear = colour; gl_Position = vec4(position, 1.0, 1.0); }`,
    `in vec3 clear; void main() { gl_FragColor = vec4(clear, 1.0); }`,
  ],
} as const;
