/** Finding the programs that the tests start. */

import { existsSync } from "node:fs";
import path from "node:path";

/** The program that an environment variable names, or else the first of `names` that exists. */
export function findProgram(variable: string, names: string[]): string {
  const chosen = process.env[variable];
  const folders = process.env.PATH?.split(path.delimiter) ?? [];
  const found = (chosen ? [chosen] : names)
    .flatMap((name) => folders.map((folder) => path.resolve(folder, name)))
    .find((candidate) => existsSync(candidate));
  if (found !== undefined) return found;
  throw new Error(
    chosen
      ? `${variable} is ${chosen}, which is not a program.`
      : `${names[0]} is missing. Run scripts/setup --test, or name it in ${variable}.`,
  );
}
