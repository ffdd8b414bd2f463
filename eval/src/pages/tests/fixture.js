// What the tests of one file share: a browser, and a folder to make pages in.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { launch, root, sidestep } from "../tools/browser.js";

/** Names that would end a script, start a tag, leave an attribute, or be worked out. */
export const AWKWARD = ["</script><b>", '"><b>{{7*7}}', "=1+1"];

const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), "sidestep-pages-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const scratch = (name) => join(folder, name);

/** A file as a release stored it. */
export const stored = (name) => join(root, "tests/compatibility", name);

/** Runs a command line, in which a leading `@` stands for the folder. */
export const run = (line, ...more) =>
  sidestep(...line.split(" ").map((word) => (word.startsWith("@") ? scratch(word.slice(1)) : word)), ...more);

/** The lines of a recording or a trace. */
export const lines = (file) => gunzipSync(readFileSync(file)).toString().trim().split("\n").map(JSON.parse);

/** Opens `file` for `use`, and demands that nothing is logged and nothing but pages is asked for. */
export async function visit(file, use, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (!(request.isNavigationRequest() && request.url().startsWith("file:"))) faults.push(request.url());
  });
  try {
    await page.goto(pathToFileURL(file).href);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/** Records one round, and returns its file. */
export function record(name, flags, ...more) {
  run(`eval --battles 1 --set rounds=1 --keep first --record @${name} ${flags}`, ...more);
  return join(scratch(name), readdirSync(scratch(name))[0]);
}

/** Visits the replay of a recording or a trace. */
export function replay(file, use, options) {
  run("replay --html @page.html", file);
  const ready = async (page) => {
    await page.getByText(/^Turn 0 of/).waitFor();
    await use(page);
  };
  return visit(scratch("page.html"), ready, options);
}

export const scrub = (page, turn) => page.getByRole("slider").fill(`${turn}`);
export const turnShown = async (page) => Number((await page.textContent("#clock")).split(" ")[1]);
export const texts = (page, selector) => page.locator(selector).allTextContents();

/** As a sweep names its runs, with nowhere to break. */
export const LONG_NAME = "ppo_learning_rate_0.0003_gamma_0.99_entropy_0.01_hidden_256_256_seed_12";

export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };

export async function assertFits(page) {
  const overhang = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;
  assert.equal(await page.evaluate(overhang), 0);
}
