/** The real `jobsheet` binary, on a data folder of its own. */

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { promisify } from "node:util";
import { inCheckout, removeFolder, temporaryFolder } from "./paths.ts";

export const BINARY = path.resolve(
  process.env.JOBSHEET_BIN ?? inCheckout("target/package/jobsheet"),
);

const START_TIMEOUT_MS = 30_000;
const SQL_BUSY_TIMEOUT_MS = 5_000;

export interface ServerOptions {
  /** Whether to fill the folder with the demo firm. It is by default. */
  demo?: boolean;
}

export class Server {
  readonly folder: string;
  /** Chosen by the first start, and kept by later ones. */
  port = 0;
  /** Standard output, across restarts. */
  output = "";
  /** Standard error, across restarts. */
  logs = "";
  /** Further flags of `serve`, from the next start on. */
  flags: string[] = [];
  readonly #demo: boolean;
  #process: ChildProcess | undefined;

  private constructor(folder: string, demo: boolean) {
    this.folder = folder;
    this.#demo = demo;
  }

  static async create({ demo = true }: ServerOptions = {}): Promise<Server> {
    const server = new Server(await temporaryFolder("server"), demo);
    try {
      await server.start();
    } catch (error) {
      await server.dispose();
      throw error;
    }
    return server;
  }

  /** The direct address, which no link's faults affect. */
  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Starts the server again after `stop` or `kill`, and resolves once it listens. */
  async start(): Promise<void> {
    if (this.#process) throw new Error("The server is already running");
    const options = ["--data", this.folder, "--listen", `127.0.0.1:${this.port}`, ...this.flags];
    // Running outside the checkout shows that the binary needs nothing from it.
    const child = spawn(BINARY, ["serve", ...options, ...(this.#demo ? ["--demo"] : [])], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#process = child;
    const { promise: listening, resolve, reject } = Promise.withResolvers<number>();
    const fail = (why: string): void => reject(new Error(`${BINARY} ${why}\n${this.logs}`));
    const earlierLength = this.output.length;
    child.stderr.setEncoding("utf8").on("data", (text: string) => (this.logs += text));
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      this.output += text;
      const port = /^Listening on http:\S+:(\d+)\n/m.exec(this.output.slice(earlierLength))?.[1];
      if (port) resolve(Number(port));
    });
    child.on("error", (error) => fail(`did not run (${error.message}). Try scripts/package.`));
    child.on("close", (code) => {
      this.#process = undefined;
      fail(`exited with ${code}`);
    });
    const timer = setTimeout(() => fail("did not start listening"), START_TIMEOUT_MS);
    this.port = await listening.finally(() => clearTimeout(timer));
  }

  /** Shuts down with SIGTERM, and throws unless the exit is clean. */
  async stop(): Promise<void> {
    const code = await this.#end("SIGTERM");
    if (code !== 0) throw new Error(`The server did not stop cleanly (${code})\n${this.logs}`);
  }

  async kill(): Promise<void> {
    await this.#end("SIGKILL");
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Runs one statement on the server's database, whether or not the server is running. */
  sql<Row = Record<string, unknown>>(statement: string, ...values: SQLInputValue[]): Row[] {
    const file = path.join(this.folder, "jobsheet.db");
    const database = new DatabaseSync(file, { timeout: SQL_BUSY_TIMEOUT_MS });
    try {
      // The rows have no prototype, which strict equality would hold against them.
      return database
        .prepare(statement)
        .all(...values)
        .map((row) => ({ ...row }) as Row);
    } finally {
      database.close();
    }
  }

  /** Runs one of the binary's other commands on this server's folder. */
  async command(...words: string[]): Promise<string> {
    return (await promisify(execFile)(BINARY, [...words, "--data", this.folder])).stdout;
  }

  async dispose(): Promise<void> {
    await this.kill();
    await removeFolder(this.folder);
  }

  async #end(signal: NodeJS.Signals): Promise<number | null> {
    const child = this.#process;
    if (!child?.kill(signal)) return null;
    await once(child, "close");
    return child.exitCode;
  }
}
