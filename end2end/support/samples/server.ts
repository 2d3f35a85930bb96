/** A server's data folder, as SQL and the photos' files. */

import { cp, readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Server } from "../server.ts";

const DATABASE = "jobsheet.db";
const PHOTOS = "photos";

export function dumpDatabase(server: Server): string {
  const objects = server.sql<{ type: string; name: string; sql: string }>(
    "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_%' ORDER BY rowid",
  );
  const statements = objects.flatMap(({ type, name, sql }) => {
    if (type !== "table") return [sql];
    const columns = server.sql<{ name: string }>("SELECT name FROM pragma_table_info(?)", name);
    const values = columns.map((column) => `quote("${column.name}")`).join(" || ', ' || ");
    const rows = server.sql<{ row: string }>(`SELECT ${values} AS row FROM ${name}`);
    return [sql, ...rows.map(({ row }) => `INSERT INTO ${name} VALUES (${row})`)];
  });
  return statements.map((statement) => `${statement};\n`).join("");
}

/** Each file by its path from `folder`, which is a server's or a sample's. */
export async function readPhotos(folder: string): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  const found = await readdir(path.join(folder, PHOTOS), { recursive: true, withFileTypes: true });
  for (const entry of found.filter((it) => it.isFile())) {
    const file = path.join(entry.parentPath, entry.name);
    files.set(path.relative(folder, file), await readFile(file));
  }
  return files;
}

/** Starts the server again on a sample's data, in place of its own. */
export async function loadServer(server: Server, sample: string): Promise<void> {
  await server.stop();
  for (const name of await readdir(server.folder)) {
    await rm(path.join(server.folder, name), { recursive: true });
  }
  const sql = await readFile(path.join(sample, "server.sql"), "utf8");
  const database = new DatabaseSync(path.join(server.folder, DATABASE));
  database.exec(`BEGIN; PRAGMA defer_foreign_keys = ON; ${sql} COMMIT;`);
  database.close();
  await cp(path.join(sample, PHOTOS), path.join(server.folder, PHOTOS), { recursive: true });
  await server.start();
}
