// The built `sidestep` command, and a real browser to open its pages in.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const root = fileURLToPath(new URL("../../../..", import.meta.url));

/** Runs the release build of `sidestep`, or the one that SIDESTEP_COMMAND names, and returns what it prints. */
export function sidestep(...args) {
  const built = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "release", "sidestep");
  return execFileSync(process.env.SIDESTEP_COMMAND ?? built, args, { encoding: "utf8", stdio: "pipe" });
}

/** The program that the environment's `variable` names, or else the first of `names`, each a path or on PATH. */
function program(variable, names) {
  const places = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => resolve(folder, name)),
  );
  const found = process.env[variable] ?? places.find(existsSync);
  if (!found) throw new Error(`none of ${names.join(", ")} is on PATH; install one, or set ${variable}`);
  return found;
}

const macApp = (app, name = app) => `/Applications/${app}.app/Contents/MacOS/${name}`;

export const isFirefox = process.env.PAGES_BROWSER === "firefox";

/** Starts the system's Chromium, or with PAGES_BROWSER=firefox its Firefox. */
export function launch() {
  if (isFirefox) {
    // This channel drives an unpatched Firefox, over WebDriver BiDi. Playwright is held at 1.64, since later
    // ones begin with `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
    const executablePath = program("FIREFOX", ["firefox-esr", "firefox", macApp("Firefox", "firefox")]);
    // Back must load a page again, as it does once the page has left the browser's cache.
    const firefoxUserPrefs = { "browser.sessionhistory.max_total_viewers": 0 };
    return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs });
  }
  return chromium.launch({
    executablePath: program("CHROMIUM", [
      "chromium",
      "chromium-browser",
      "google-chrome",
      macApp("Chromium"),
      macApp("Google Chrome"),
    ]),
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
