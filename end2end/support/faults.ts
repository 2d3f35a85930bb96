/** What a link can do to a request. Pass one to `Link.intercept` or `Link.interceptOnce`. */

import { decompress, type Reply, type Request } from "./http.ts";

/** Sends the request, or another in its place, to the server. */
export type Forward = (replacement?: Request) => Promise<Reply>;

/** With no reply, the browser sees a network error. */
export type Fault = (request: Request, forward: Forward) => Promise<Reply | undefined>;

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export type Hold = Fault & {
  /** Resolves once something is being held. */
  reached: Promise<void>;
  release: () => void;
};

/** Answers in the server's place. The server never sees the request. */
export function answer({ status = 200, headers = {}, body = "" }: Answer): Fault {
  return () => Promise.resolve({ status, headers, body: Buffer.from(body) });
}

/** A Wi-Fi sign-in page, which answers 200 to anything. */
export const captivePortal: Fault = answer({
  headers: { "content-type": "text/html" },
  body: "<!doctype html><title>Guest Wi-Fi</title><h1>Accept the terms to continue</h1>",
});

/** The request goes nowhere. */
export const noSignal: Fault = () => Promise.resolve(undefined);

/** The server acts on the request, and the browser never learns that it did. */
export const dropReply: Fault = async (_request, forward) => {
  (await forward()).events?.destroy();
  return undefined;
};

/** The server gets the request twice. The browser gets the second reply. */
export const forwardTwice: Fault = async (request, forward) => {
  await dropReply(request, forward);
  return forward();
};

/** `change` gets the server's reply with its body decompressed. */
export function alterReply(change: (reply: Reply) => Reply): Fault {
  return async (_request, forward) => change(decompress(await forward()));
}

/** Keeps the request from the server until released, even if the browser has gone by then. */
export function holdRequest(): Hold {
  return hold((pause) => async (_request, forward) => {
    await pause();
    return forward();
  });
}

/** Lets the server act, and keeps its reply from the browser until released. */
export function holdReply(): Hold {
  return hold((pause) => async (_request, forward) => {
    const reply = await forward();
    await pause();
    return reply;
  });
}

function hold(around: (pause: () => Promise<void>) => Fault): Hold {
  const reached = Promise.withResolvers<undefined>();
  const released = Promise.withResolvers<undefined>();
  const fault = around(() => {
    reached.resolve(undefined);
    return released.promise;
  });
  return Object.assign(fault, {
    reached: reached.promise,
    release: () => released.resolve(undefined),
  });
}
