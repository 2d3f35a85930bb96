/**
 * A slow network on loopback. It relays TCP, so its limits hold for every page and worker alike,
 * and unlike the tests' `Link` it spends no time reading what it carries.
 */

import { once } from "node:events";
import net, { type AddressInfo, type Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { PATIENCE_MS } from "./patience.ts";
import { type Profile, UNLIMITED } from "./profiles.ts";

/** Connections take turns on the wire with this much each. */
const TURN_BYTES = 4_096;
const QUIET_MS = 700;

async function until(ms: number): Promise<void> {
  if (ms > performance.now()) await delay(ms - performance.now());
}

/** One direction, which all connections share. */
class Lane {
  bitsPerSecond = Infinity;
  delayMs = 0;
  bytes = 0;
  freeAtMs = 0;

  carry(from: Socket, to: Socket): void {
    let [sent, arrived] = [Promise.resolve(), Promise.resolve()];
    const send = (bytes: number, deliver: () => void): void => {
      // Reckoned from now and not from its turn, so that a late timer costs no bandwidth.
      const readyMs = performance.now();
      sent = sent.then(async () => {
        if (to.destroyed) return;
        this.bytes += bytes;
        this.freeAtMs = Math.max(this.freeAtMs, readyMs) + (bytes * 8_000) / this.bitsPerSecond;
        const arrivalMs = this.freeAtMs + this.delayMs;
        arrived = arrived.then(() => until(arrivalMs)).then(deliver);
        await until(this.freeAtMs);
      });
    };
    from.on("data", (chunk: Buffer) => {
      const step = Number.isFinite(this.bitsPerSecond) ? TURN_BYTES : chunk.length;
      for (let at = 0; at < chunk.length; at += step) {
        const turn = chunk.subarray(at, at + step);
        send(turn.length, () => to.write(turn));
      }
    });
    from.on("close", () => send(0, () => to.destroySoon()));
  }
}

export class Wire {
  /** Where new connections go. */
  serverPort: number;
  readonly #relay = net.createServer({ noDelay: true }, (socket) => this.#connect(socket));
  readonly #sockets = new Set<Socket>();
  readonly #up = new Lane();
  readonly #down = new Lane();
  #isCut = false;
  #lastTurn = Promise.resolve();

  private constructor(serverPort: number) {
    this.serverPort = serverPort;
  }

  static async open(serverPort: number): Promise<Wire> {
    const wire = new Wire(serverPort);
    await once(wire.#relay.listen(0, "127.0.0.1"), "listening");
    return wire;
  }

  get origin(): string {
    return `http://localhost:${(this.#relay.address() as AddressInfo).port}`;
  }

  /** So far, headers included. */
  get bytes(): { up: number; down: number } {
    return { up: this.#up.bytes, down: this.#down.bytes };
  }

  /** Resolves once each earlier turn has been disposed of, as one user's cut would end another's. */
  async turn(): Promise<Disposable> {
    const [earlier, { promise, resolve }] = [this.#lastTurn, Promise.withResolvers<undefined>()];
    this.#lastTurn = promise;
    await earlier;
    return { [Symbol.dispose]: () => resolve(undefined) };
  }

  /** Also ends a cut. */
  connect(profile: Profile = UNLIMITED): void {
    this.#isCut = false;
    this.#up.bitsPerSecond = profile.upBitsPerSecond;
    this.#down.bitsPerSecond = profile.downBitsPerSecond;
    this.#up.delayMs = this.#down.delayMs = profile.roundTripMs / 2;
  }

  cut(): void {
    this.#isCut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Resolves once nothing has been sent for a while. */
  async untilQuiet(): Promise<void> {
    const lastMs = performance.now() + PATIENCE_MS;
    for (let before; before !== this.#up.bytes + this.#down.bytes; await delay(QUIET_MS)) {
      if (performance.now() > lastMs) throw new Error("The wire never went quiet");
      before = this.#up.bytes + this.#down.bytes;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.cut();
    await once(this.#relay.close(), "close");
  }

  #connect(browser: Socket): void {
    if (this.#isCut) return void browser.resetAndDestroy();
    const server = net.connect({ host: "127.0.0.1", port: this.serverPort, noDelay: true });
    for (const socket of [browser, server]) {
      this.#sockets.add(socket);
      // An error is followed by `close`, which the lane passes on.
      socket.on("error", () => undefined).on("close", () => this.#sockets.delete(socket));
    }
    this.#up.carry(browser, server);
    this.#down.carry(server, browser);
  }
}
