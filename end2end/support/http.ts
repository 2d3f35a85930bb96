/** Whole HTTP messages, as a link passes them on. */

import http from "node:http";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, gunzipSync } from "node:zlib";

interface Message {
  /** Names are in lower case. */
  headers: http.IncomingHttpHeaders;
  /** As on the wire, so perhaps compressed. */
  body: Buffer;
}

export interface Request extends Message {
  method: string;
  /** With any query. */
  path: string;
}

export interface Reply extends Message {
  status: number;
  /** Takes the place of `body` in an event stream, which has no end to wait for. */
  events?: Readable;
}

export async function readRequest(incoming: http.IncomingMessage): Promise<Request> {
  const { method = "GET", url: path = "/" } = incoming;
  return { method, path, headers: endToEnd(incoming.headers), body: await buffer(incoming) };
}

/** Sends a request to a port on loopback. */
export async function send(port: number, { body, ...head }: Request): Promise<Reply> {
  const incoming = await new Promise<http.IncomingMessage>((resolve, reject) => {
    // A pooled connection could be one that a restarted server has closed.
    http
      .request({ ...head, host: "127.0.0.1", port, agent: false }, resolve)
      .on("error", reject)
      .end(body);
  });
  const reply = { status: incoming.statusCode ?? 0, headers: endToEnd(incoming.headers) };
  return incoming.headers["content-type"]?.startsWith("text/event-stream")
    ? { ...reply, body: Buffer.alloc(0), events: incoming }
    : { ...reply, body: await buffer(incoming) };
}

export function decompress<M extends Message>(message: M): M {
  const { "content-encoding": encoding, ...headers } = message.headers;
  if (encoding === undefined || message.body.length === 0) return message;
  const inflate = encoding === "br" ? brotliDecompressSync : gunzipSync;
  return { ...message, headers, body: inflate(message.body) };
}

/** `undefined` if the body is not JSON. */
export function parseJson(message: Message): unknown {
  try {
    return JSON.parse(decompress(message).body.toString());
  } catch {
    return undefined;
  }
}

/** Drops the headers that describe one connection, or a length that a test may change. */
function endToEnd(headers: http.IncomingHttpHeaders): http.IncomingHttpHeaders {
  const dropped = ["connection", "content-length", "keep-alive", "transfer-encoding"];
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !dropped.includes(name)));
}
