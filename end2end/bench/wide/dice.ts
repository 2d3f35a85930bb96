/** Made-up text as people write it: of very uneven length, and in several scripts. */

import { hash } from "node:crypto";
import { seed } from "../options.ts";

const WORDS = `the a and was with no on after leaking seized replaced tested isolated tenant keys
  pump valve flue gasket thermostat pressure corroded loft cellar meter 22mm £48.50 60°C CO₂ “urgent”
  Wärmetauscher Rückschlagventil chaudière fuite détartrage zawór ciśnienie wymieniono βαλβίδα
  котёл утечка замена صمام تسرب مضخة משאבה 给水泵 漏水 更换 点検済み रिसाव 🔧 ⚠️`.split(/\s+/);
const NAMES = `Øyvind Zoë Łukasz Siobhán Nguyễn José Aylin Þóra Dmitri Amara Wei Priya Tomáš Noor
  Müller O’Neill Çelik Kowalczyk García Иванов 田中 حداد Okafor Smith-Jones`.split(/\s+/);

/** The same throws for the same seed and name. */
export class Dice {
  #state: number;

  constructor(name: string) {
    this.#state = hash("sha256", `${seed} ${name}`, "buffer").readUInt32LE();
  }

  /** From 0 up to 1, by a linear congruential generator. */
  fraction(): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.#state / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(all: T[]): T {
    return all[this.below(all.length)] as T;
  }

  /** The first few come up far more often than the rest. */
  favourite<T>(all: T[]): T {
    return all[Math.floor(this.fraction() ** 2 * all.length)] as T;
  }

  words(count: number): string {
    return Array.from({ length: count }, () => this.pick(WORDS)).join(" ");
  }

  /** Mostly a sentence, and now and then a page. */
  prose(): string {
    return this.words(this.oneIn(50) ? 400 : 3 + this.below(25));
  }

  name(): string {
    return `${this.pick(NAMES)} ${this.pick(NAMES)}`;
  }

  address(): string {
    return `${1 + this.below(200)} ${this.name()} Straße\nZZ${this.below(100)} ${this.below(10)}ZZ`;
  }
}
