/** Versions of the app other than the one in the server, and how to deploy them to one device. */

import { execFile } from "node:child_process";
import { cp, readdir, readFile, rename, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import type { Interception, Link } from "./link.ts";
import { inCheckout, removeFolder, temporaryFolder } from "./paths.ts";

/** Both are left by `scripts/package`. */
export const BUILT_APP = inCheckout("target/release/app/dist");
const STAMP = inCheckout("target/release/app/debug/jobsheet-stamp");
/** Left by `scripts/test-build`: it has crash points, and is one migration ahead. */
export const TEST_APP = inCheckout("target/test-app");

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

const deployed = new WeakMap<Link, Interception>();

export interface Variation {
  /** The build to start from. The release by default. */
  from?: string;
  /** Spoils the file whose name matches, before its hash is taken. */
  spoil?: [name: RegExp, change: (content: Buffer) => Buffer | string];
}

export class Release {
  /** In the build that it was made from, and gone from this one. */
  readonly oldSheet: string;
  readonly newSheet: string;
  readonly #files: Map<string, Buffer>;

  private constructor(oldSheet: string, newSheet: string, files: Map<string, Buffer>) {
    this.oldSheet = oldSheet;
    this.newSheet = newSheet;
    this.#files = files;
  }

  /** Made in a moment, by changing and renaming one style sheet of a build and restamping it. */
  static async create(name: string, { from = BUILT_APP, spoil }: Variation = {}): Promise<Release> {
    const folder = await temporaryFolder("release");
    const at = (file: string): string => path.join(folder, file);
    const edit = async (file: string, change: (old: Buffer) => Buffer | string): Promise<void> =>
      writeFile(at(file), change(await readFile(at(file))));
    try {
      await cp(from, folder, { recursive: true });
      const find = async (pattern: RegExp): Promise<string> =>
        `/${(await readdir(folder)).find((file) => pattern.test(file))}`;
      const [oldSheet, newSheet] = [await find(/\.css$/), `/${name}.css`];
      await rename(at(oldSheet), at(newSheet));
      await edit(newSheet, (sheet) => `${sheet.toString()}\n/* ${name} */\n`);
      await edit("index.html", (page) => page.toString().replace(oldSheet, newSheet));
      if (spoil) await edit(await find(spoil[0]), spoil[1]);
      await promisify(execFile)(STAMP, [folder]);
      return new Release(oldSheet, newSheet, await readBuild(folder));
    } finally {
      await removeFolder(folder);
    }
  }

  get version(): string {
    const page = this.#files.get("/index.html")?.toString() ?? "";
    return /name="jobsheet-version" content="(\w+)"/.exec(page)?.[1] ?? "";
  }

  /** The same version, in a worker's script that the browser takes for a new one. */
  withWorkerChanged(): Release {
    const script = Buffer.from(`${this.#files.get("/sw.js")?.toString()}// changed`);
    return new Release(this.oldSheet, this.newSheet, new Map(this.#files).set("/sw.js", script));
  }

  /** Makes the server seem, through this link, to have been upgraded. Its policies are real. */
  serve(link: Link): void {
    deployed.get(link)?.remove();
    const serving = link.intercept(/^\/(?!api\/|healthz)/, async (request, forward) => {
      const file = path.extname(request.path) ? request.path : "/index.html";
      const body = this.#files.get(file);
      if (!body) return { status: 404, headers: {}, body: Buffer.alloc(0) };
      // With no request headers, the reply is neither compressed nor a 304.
      const { headers } = await forward({ ...request, path: "/index.html", headers: {} });
      const own = { etag: '"restamped"', "content-type": TYPES[path.extname(file)] };
      return { status: 200, headers: { ...headers, ...own }, body };
    });
    deployed.set(link, serving);
  }
}

/** Each file by the path that it is served at, leaving out the compressed copies. */
export async function readBuild(folder: string): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  for (const name of await readdir(folder, { recursive: true })) {
    if (/\.(?!br$|gz$)\w+$/.test(name))
      files.set(`/${name}`, await readFile(path.join(folder, name)));
  }
  return files;
}
