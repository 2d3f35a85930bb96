/** Made-up camera files, and what can be told from a stored one. */

import { hash } from "node:crypto";
import sharp from "sharp";
import type { Records } from "./records.ts";

export const IMAGE_PATH = /^\/api\/jobs\/[\da-f-]+\/images\//;

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export interface Camera {
  width?: number;
  height?: number;
  /** The EXIF orientation. 6 is a phone held upright. */
  orientation?: number;
  /** How much sensor noise there is, which is what makes a real photo large. */
  grain?: number;
}

/** The stored pixels are red on the left, and a colour that depends on `n` on the right. */
export async function photo(n: number, camera: Camera = {}): Promise<Upload> {
  const { width = 480, height = 360, orientation = 1, grain = 0 } = camera;
  const colour = `rgb(0,${(n * 37) % 256},${64 + ((n * 11) % 192)})`;
  const scene = `<svg width="${width}" height="${height}">
    <rect width="100%" height="100%" fill="${colour}"/><rect width="50%" height="100%" fill="red"/>
  </svg>`;
  let image = sharp(Buffer.from(scene));
  if (grain > 0) {
    const noise = { type: "gaussian", mean: 128, sigma: grain } as const;
    const create = { width, height, channels: 3, background: "grey", noise } as const;
    image = image.composite([{ input: { create }, blend: "hard-light" }]);
  }
  const place = { GPSLatitudeRef: "N", GPSLatitude: "51/1 30/1 0/1" };
  const buffer = await image
    .withMetadata({ orientation })
    .withExifMerge({ IFD3: place })
    .jpeg({ quality: 90 })
    .toBuffer();
  return { name: `IMG_${n}.jpg`, mimeType: "image/jpeg", buffer };
}

export function photos(first: number, count: number, camera?: Camera): Promise<Upload[]> {
  return Promise.all(Array.from({ length: count }, (_, n) => photo(first + n, camera)));
}

/** Whether the pixel at these fractions of the width and height is the scene's red. */
export async function isRedAt(image: Buffer, x: number, y: number): Promise<boolean> {
  const { data, info } = await sharp(image)
    .resize(20) // Averages the grain away.
    .raw()
    .toBuffer({ resolveWithObject: true });
  const at =
    (Math.floor(y * info.height) * info.width + Math.floor(x * info.width)) * info.channels;
  const [red = 0, green = 0, blue = 0] = data.subarray(at, at + 3);
  return red > 200 && green < 60 && blue < 60;
}

/** The full image of each of a job's photos. Throws unless the server has them all, whole. */
export function storedPhotos(records: Records, job: string): Buffer[] {
  const files = records.images(job);
  const file = (digest: string): Buffer => {
    const bytes = files.get(digest);
    if (!bytes || hash("sha256", bytes) !== digest)
      throw new Error(`${digest} is not stored whole`);
    return bytes;
  };
  return records.events(job, "photo").map(({ photo: { images }, is_stored }) => {
    if (!is_stored) throw new Error(`${images.full} is not marked as stored`);
    file(images.thumbnail);
    return file(images.full);
  });
}
