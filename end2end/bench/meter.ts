/** An HTTP proxy on loopback that counts bodies as they pass, and holds nothing back. */

import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";

export interface Passage {
  path: string;
  headers: http.IncomingHttpHeaders;
  /** The request's body, as sent. */
  sent: Buffer[];
  /** Of both bodies so far, as sent. */
  bytes: number;
}

export class Meter {
  /** In the order that they began. */
  readonly passages: Passage[] = [];
  readonly #proxy = http.createServer({ keepAliveTimeout: 0 });

  static async open(serverPort: number): Promise<Meter> {
    const meter = new Meter();
    meter.#proxy.on("request", (incoming, outgoing) => meter.#pass(serverPort, incoming, outgoing));
    await once(meter.#proxy.listen(0, "127.0.0.1"), "listening");
    return meter;
  }

  get port(): number {
    return (this.#proxy.address() as AddressInfo).port;
  }

  bytes(paths: RegExp): number {
    const matching = this.passages.filter(({ path }) => paths.test(path));
    return matching.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#proxy.close().closeAllConnections();
    await once(this.#proxy, "close");
  }

  #pass(port: number, incoming: http.IncomingMessage, outgoing: http.ServerResponse): void {
    const { method, url: path = "/", headers } = incoming;
    const passage: Passage = { path, headers, sent: [], bytes: 0 };
    this.passages.push(passage);
    const count = (chunk: Buffer): number => (passage.bytes += chunk.length);
    const onward = http.request({ host: "127.0.0.1", port, method, path, headers }, (reply) => {
      outgoing.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      // A failure closes both sides, which is how the browser hears of it.
      pipeline(reply.on("data", count), outgoing, () => undefined);
    });
    onward.on("error", () => outgoing.destroy());
    incoming.on("data", count).on("data", (chunk: Buffer) => passage.sent.push(chunk));
    incoming.pipe(onward);
  }
}
