// The charts of where on the waves each dodger is hit.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AWKWARD,
  assertFits,
  lines,
  PHONE,
  run,
  scratch,
  stored,
  texts,
  turnShown,
  visit,
} from "./fixture.js";

const sum = (counts) => counts.reduce((total, count) => total + count, 0);

test("a profile has the recorded counts against the gun that its menu names, and fits a phone", () => {
  const flags = "--shooters head-on,linear --battles 2 --set rounds=2 --record @rounds --out @profiles";
  run(`eval --agents ${AWKWARD[0]}=random,random ${flags}`);
  const [headOn, linear] = ["head-on", "linear"].map(
    (gun) => lines(scratch(`rounds/random-vs-${gun}-first.jsonl.gz`))[0].recorded.profile.segments,
  );
  const check = async (page) => {
    const shown = ".profiles .view:visible .profile:first-child";
    const waves = async () => (await texts(page, `${shown} .waves`))[0];
    assert.ok((await texts(page, ".profile h3")).includes(`${AWKWARD[0]} over 8 rounds`));
    assert.equal(await waves(), `${sum(headOn.all.waves) + sum(linear.all.waves)} waves`);

    await page.getByRole("combobox", { name: "Against" }).selectOption("linear");
    const all = sum(linear.all.waves);
    assert.equal(await waves(), `${all} waves`);
    assert.equal(
      (await texts(page, `${shown} .waves`)).at(-1),
      `${sum(linear.reversal.waves)} of ${all} waves`,
    );
    const bars = await page.locator(`${shown} path.hit`).first().getAttribute("d");
    assert.deepEqual(
      [...bars.matchAll(/M(\d+)/g)].map((bar) => Number(bar[1])),
      linear.all.hits.flatMap((count, bin) => (count ? [bin] : [])),
    );
    await assertFits(page);
  };
  return visit(scratch("profiles/index.html"), check, PHONE);
});

test("one click leads from a Java robot's profile to the turn of a hit in the real engine", () => {
  const round = stored("robocode-1.jsonl.gz");
  run("report --out @real", stored("result-1-robocode.json"), "--replays", stored(""));
  const { turn } = lines(round).find((line) => line.bullets?.some((bullet) => bullet.state === "hit_robot"));
  return visit(scratch("real/index.html"), async (page) => {
    await page.getByRole("link", { name: "Watch a hit" }).first().click();
    await page.getByText(/^Turn \d+ of/).waitFor();
    assert.equal(await turnShown(page), turn);
    assert.match(await page.textContent(".facts"), /in real Robocode/);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await page.locator("#field .wave").first().waitFor({ state: "attached" });
  });
});

test("a challenge's page explains its score, compares its two agents, and fits a phone", () => {
  const { differences } = JSON.parse(
    run("report --json --out @challenge", stored("rumble-1-challenge.json")),
  );
  const check = async (page) => {
    assert.match(await page.innerText('dt:text-is("score") + dd'), /bullet damage that the agent deals/);
    assert.deepEqual(
      await texts(page, 'section:has(h2:text("Differences")) tbody th'),
      differences.map((row) => row.opponent),
    );
    await assertFits(page);
  };
  return visit(scratch("challenge/index.html"), check, PHONE);
});
