// The built `sidestep` command, and a real Chromium to open its pages in.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** Runs the release build of `sidestep`, or the one that SIDESTEP_COMMAND names, and returns what it prints. */
export function sidestep(...args) {
  const built = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "release", "sidestep");
  return execFileSync(process.env.SIDESTEP_COMMAND ?? built, args, { encoding: "utf8" });
}

/** Starts the Chromium on PATH, or the one that CHROMIUM names. */
export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath)
    throw new Error(`none of ${names.join(", ")} is on PATH; install one, or set CHROMIUM`);
  return chromium.launch({
    executablePath,
    // Chromium refuses its sandbox to root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
      "--no-first-run",
    ],
  });
}
