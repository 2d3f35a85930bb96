/** The conditions that a device works in. */

export interface Profile {
  name: string;
  roundTripMs: number;
  downBitsPerSecond: number;
  upBitsPerSecond: number;
  cpuSlowdown: number;
}

/** For setting things up, and for counting bytes. */
export const UNLIMITED: Profile = {
  name: "unlimited",
  roundTripMs: 0,
  downBitsPerSecond: Infinity,
  upBitsPerSecond: Infinity,
  cpuSlowdown: 1,
};

export const DESK: Profile = { ...UNLIMITED, name: "desk", roundTripMs: 150 };

export const FIELD: Profile = {
  ...DESK,
  name: "field",
  downBitsPerSecond: 1_600_000,
  upBitsPerSecond: 750_000,
  cpuSlowdown: 4,
};
