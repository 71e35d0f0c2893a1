import { SAMPLE_RATE } from "./synth.ts";

export const WAV_HEADER_BYTES = 44;

/** A mono WAV file. After the header come the samples, 16 bits each, low byte first. */
export function encodeWav(samples: Float32Array): Uint8Array {
  const bytes = new Uint8Array(WAV_HEADER_BYTES + samples.length * 2);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode("RIFF....WAVEfmt ....................data"));
  view.setUint32(4, bytes.length - 8, true);
  view.setUint32(16, 16, true); // The format chunk's length
  view.setUint16(20, 1, true); // Plain samples
  view.setUint16(22, 1, true); // Channels
  view.setUint32(24, SAMPLE_RATE, true);
  view.setUint32(28, SAMPLE_RATE * 2, true); // Bytes a second
  view.setUint16(32, 2, true); // Bytes a sample
  view.setUint16(34, 16, true); // Bits a sample
  view.setUint32(40, samples.length * 2, true);
  for (let at = 0; at < samples.length; at++) {
    view.setInt16(WAV_HEADER_BYTES + at * 2, Math.round(samples[at] * 32767), true);
  }
  return bytes;
}
