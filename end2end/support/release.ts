/** A second version of the app, made in seconds by restamping a changed copy of the built one. */

import { execFile } from "node:child_process";
import { cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import type { Interception, Link } from "./link.ts";
import { inCheckout, removeFolder, temporaryFolder } from "./paths.ts";

/** Both are left by `scripts/package`. */
export const BUILT_APP = inCheckout("target/release/app/dist");
const STAMP = inCheckout("target/release/app/debug/jobsheet-stamp");

/** Differs from the built app in its page, and in one style sheet, which has a new name. */
export class Release {
  /** In the built app, and gone from this one. */
  readonly oldSheet: string;
  readonly newSheet: string;
  readonly #files: Map<string, Buffer>;

  private constructor(oldSheet: string, newSheet: string, files: Map<string, Buffer>) {
    this.oldSheet = oldSheet;
    this.newSheet = newSheet;
    this.#files = files;
  }

  static async create(name: string): Promise<Release> {
    const folder = await temporaryFolder("release");
    const at = (file: string): string => path.join(folder, file);
    try {
      await cp(BUILT_APP, folder, { recursive: true });
      const oldSheet = `/${(await readdir(folder)).find((file) => file.endsWith(".css"))}`;
      const newSheet = `/${name}.css`;
      const [page, sheet] = [
        await readFile(at("index.html"), "utf8"),
        await readFile(at(oldSheet), "utf8"),
      ];
      await writeFile(at("index.html"), page.replace(oldSheet, newSheet));
      await writeFile(at(newSheet), `${sheet}\n/* ${name} */\n`);
      await rm(at(oldSheet));
      await promisify(execFile)(STAMP, [folder]);
      const files = new Map<string, Buffer>();
      for (const file of ["/index.html", "/sw.js", newSheet])
        files.set(file, await readFile(at(file)));
      return new Release(oldSheet, newSheet, files);
    } finally {
      await removeFolder(folder);
    }
  }

  /** Makes the server seem, through this link, to have been upgraded. Its headers are real. */
  serve(link: Link): Interception {
    return link.intercept(
      (request) => this.#files.has(request.path) || request.path === this.oldSheet,
      async (request, forward) => {
        const body = this.#files.get(request.path);
        if (!body) return { status: 404, headers: {}, body: Buffer.alloc(0) };
        const original = request.path === this.newSheet ? this.oldSheet : request.path;
        // With no request headers, the reply is neither compressed nor a 304.
        const { headers } = await forward({ ...request, path: original, headers: {} });
        return {
          status: 200,
          headers: { ...headers, etag: '"restamped"', "cache-control": "no-cache" },
          body,
        };
      },
    );
  }
}
