/**
 * One device's network: a proxy on loopback between its browser and the server.
 *
 * Faults are made here, and not with Playwright's routing, so that they reach every tab and the
 * service worker alike, and outlast the browser.
 */

import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { type Exchange, syncReply, syncRequest } from "./exchange.ts";
import type { Fault, Forward } from "./faults.ts";
import { readRequest, type Reply, type Request, send } from "./http.ts";

/** A whole path, a pattern for one, or any test of the request. */
export type Match = string | RegExp | ((request: Request) => boolean);

export interface Interception {
  /** How many requests it has caught. */
  readonly count: number;
  /** Resolves when the fault has finished with the first of them. */
  readonly done: Promise<void>;
  remove(): void;
}

interface Rule {
  match: Match;
  fault: Fault;
}

/**
 * When a reused connection closes with no reply, Chromium silently sends the request again, which
 * would hide the loss from the app. Two lengths make a network error that it does not retry.
 */
const BROKEN_REPLY = "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n";

export class Link {
  /** Added to every round trip, half in each direction. */
  latencyMs = 0;
  /** The path of every request that has reached the link, in order. */
  readonly paths: string[] = [];
  /** Every sync request that has reached the link, in order, with what the browser was told. */
  readonly exchanges: Exchange[] = [];
  readonly #serverPort: number;
  readonly #proxy = http.createServer();
  readonly #rules = new Set<Rule>();
  readonly #streams = new Set<Readable>();
  #state: "up" | "cut" | "hung" = "up";

  private constructor(serverPort: number) {
    this.#serverPort = serverPort;
    // Closing an idle connection could race with a request on it.
    this.#proxy.keepAliveTimeout = 0;
    this.#proxy.on("connection", (socket) => {
      // Reset, but go on listening: a port given up could be taken, and it is part of the origin.
      if (this.#state === "cut") socket.resetAndDestroy();
    });
    this.#proxy.on("request", (incoming, outgoing) => {
      readRequest(incoming).then(
        (request) => this.#relay(request, outgoing),
        () => outgoing.destroy(),
      );
    });
  }

  static async open(serverPort: number): Promise<Link> {
    const link = new Link(serverPort);
    await once(link.#proxy.listen(0, "127.0.0.1"), "listening");
    return link;
  }

  get port(): number {
    return (this.#proxy.address() as AddressInfo).port;
  }

  get origin(): string {
    return `http://localhost:${this.port}`;
  }

  get openEventStreams(): number {
    return this.#streams.size;
  }

  /** Drops every connection and refuses new ones. `navigator.onLine` stays true. */
  cut(): void {
    this.#state = "cut";
    this.#proxy.closeAllConnections();
  }

  /** Accepts requests and never answers them, even after `restore`. Event streams go quiet. */
  hang(): void {
    this.#state = "hung";
  }

  restore(): void {
    this.#state = "up";
  }

  /** Applies `fault` to matching requests until removed. The oldest matching interception wins. */
  intercept(match: Match, fault: Fault): Interception {
    return this.#addRule(match, fault, Infinity);
  }

  interceptOnce(match: Match, fault: Fault): Interception {
    return this.#addRule(match, fault, 1);
  }

  async close(): Promise<void> {
    this.cut();
    await once(this.#proxy.close(), "close");
  }

  #addRule(match: Match, fault: Fault, limit: number): Interception {
    const { promise: done, resolve } = Promise.withResolvers<undefined>();
    const interception = { count: 0, done, remove: (): void => void this.#rules.delete(rule) };
    const rule: Rule = {
      match,
      fault: (request, forward) => {
        if (++interception.count === limit) interception.remove();
        return fault(request, forward).finally(() => resolve(undefined));
      },
    };
    this.#rules.add(rule);
    return interception;
  }

  async #relay(request: Request, outgoing: http.ServerResponse): Promise<void> {
    const exchange = this.#record(request);
    if (!(await this.#travel())) return;
    const reply = await this.#obtainReply(request);
    if (!(await this.#travel()) || outgoing.destroyed) {
      reply?.events?.destroy();
    } else if (!reply) {
      outgoing.socket?.end(BROKEN_REPLY);
    } else if (reply.events) {
      outgoing.writeHead(reply.status, reply.headers).flushHeaders();
      this.#stream(reply.events, outgoing);
    } else {
      outgoing.writeHead(reply.status, { ...reply.headers, "content-length": reply.body.length });
      outgoing.end(reply.body);
      if (exchange) exchange.status = reply.status;
      if (exchange?.status === 200) exchange.reply = syncReply(reply);
    }
  }

  #record(request: Request): Exchange | undefined {
    this.paths.push(request.path);
    const sync = syncRequest(request);
    if (!sync) return undefined;
    const exchange = { request: sync, requestBytes: request.body.length };
    this.exchanges.push(exchange);
    return exchange;
  }

  /** One direction of a round trip. Resolves to whether the message got through. */
  async #travel(): Promise<boolean> {
    if (this.latencyMs > 0) await delay(this.latencyMs / 2);
    return this.#state === "up";
  }

  async #obtainReply(request: Request): Promise<Reply | undefined> {
    let unreachable: unknown;
    const forward: Forward = (sent = request) =>
      send(this.#serverPort, sent).catch((error: unknown) => {
        throw (unreachable = error);
      });
    const rule = this.#rules.values().find(({ match }) => matches(match, request));
    try {
      return await (rule ? rule.fault(request, forward) : forward());
    } catch (error) {
      // A server that is down is a network error. A mistake in a fault must fail the test.
      if (error === unreachable) return undefined;
      throw error;
    }
  }

  #stream(events: Readable, outgoing: http.ServerResponse): void {
    this.#streams.add(events);
    events.on("data", (chunk: Buffer) => {
      void this.#travel().then((arrived) => arrived && outgoing.write(chunk));
    });
    // The end travels too, or it would overtake the last event.
    events.on("close", () => void this.#travel().then(() => outgoing.socket?.destroySoon()));
    outgoing.on("close", () => {
      this.#streams.delete(events);
      events.destroy();
    });
  }
}

function matches(match: Match, request: Request): boolean {
  if (typeof match === "string") return match === request.path;
  return match instanceof RegExp ? match.test(request.path) : match(request);
}
