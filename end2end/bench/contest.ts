/** Runs contestants by turns, so that the machine's moods fall on all of them alike. */

import { isAlone, runs } from "./options.ts";
import type { Profile } from "./profiles.ts";
import { median, type Reference, recordContestants } from "./report.ts";

export interface Contestant {
  name: string;
  kind: "ours" | "library" | "raw";
  /** So far behind that one run shows it. */
  isSlow?: boolean;
}

export const JOBSHEET: Contestant = { name: "Jobsheet", kind: "ours" };

/** One trial's figures, by name. */
export type Figures = Record<string, number>;

export type Entry = [Contestant, trial: (profile: Profile) => Promise<Figures>];

export class Standings {
  readonly #trials: Map<Contestant, Figures[]>;

  constructor(trials: Map<Contestant, Figures[]>) {
    this.#trials = trials;
  }

  ours(figure: string): number {
    const ours = this.of(JOBSHEET, figure);
    if (!ours) throw new Error(`Jobsheet has no figure for ${figure}`);
    return ours.value;
  }

  /** The median of its trials. */
  of(contestant: Contestant, figure: string): Reference | undefined {
    const samples = this.#trials.get(contestant)?.flatMap((trial) => trial[figure] ?? []);
    return samples?.length ? { name: contestant.name, value: median(samples) } : undefined;
  }

  all(figure: string, kind?: Contestant["kind"]): Reference[] {
    const entered = [...this.#trials.keys()].filter((it) => it.kind === (kind ?? it.kind));
    return entered.flatMap((contestant) => this.of(contestant, figure) ?? []);
  }

  bestPeer(figure: string): Reference | undefined {
    return this.all(figure, "library").toSorted((a, b) => a.value - b.value)[0];
  }

  /** Lists everyone's figure in the report. */
  show(name: string, figure: string): void {
    recordContestants(name, this.all(figure));
  }
}

export function isEntered({ kind }: Contestant): boolean {
  return kind === "ours" || !isAlone;
}

export async function contest(name: string, profile: Profile, all: Entry[]): Promise<Standings> {
  const entries = all.filter(([contestant]) => isEntered(contestant));
  const trials = new Map(entries.map(([contestant]) => [contestant, [] as Figures[]]));
  for (let run = 0; run < runs; run++) {
    // Each run begins with another contestant.
    const first = run % entries.length;
    for (const [contestant, trial] of [...entries.slice(first), ...entries.slice(0, first)]) {
      if (contestant.isSlow && run > 0) continue;
      const figures = await trial(profile);
      trials.get(contestant)?.push(figures);
      const shown = Object.entries(figures).map(([key, value]) => `${key} ${value.toFixed(1)}`);
      console.error(`${name}, ${profile.name}, run ${run + 1}, ${contestant.name}:`, ...shown);
    }
  }
  return new Standings(trials);
}
