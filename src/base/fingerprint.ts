/**
 * A 64-bit hash and the length, for cache keys. Loading node:crypto alone takes longer than a cached
 * outline may. It does not resist forgery, so nothing that guards a write uses it.
 */
export function fingerprint(data: Uint8Array | string): string {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  const words = new Int32Array(2 * Math.ceil(bytes.length / 8));
  new Uint8Array(words.buffer).set(bytes);
  const { imul } = Math;
  let high = 0x243f6a88;
  let low = 0x13198a2e;
  for (let i = 0; i < words.length; i += 2) {
    high = imul(high ^ (words[i] as number), 0x9e3779b1);
    high ^= high >>> 15;
    low = imul((low + high) ^ (words[i + 1] as number), 0x85ebca77);
    low ^= low >>> 13;
    high = imul(high + low, 0xc2b2ae3d);
    high ^= high >>> 16;
  }
  const hex = (lane: number): string => (lane >>> 0).toString(16).padStart(8, "0");
  return hex(high) + hex(low) + bytes.length.toString(16);
}
