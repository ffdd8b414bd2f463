import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { AWKWARD, assertFits, PHONE, run, scratch, visit } from "./fixture.js";

const texts = (page, selector) => page.locator(selector).allTextContents();
const percent = (share) => `${(100 * share).toFixed(2)}%`;

test("the report shows the result, and leads to its replays and back", () => {
  const flags =
    "--agents random,still --shooters linear,random --battles 3 --set rounds=3 --set max_turns=300";
  const { ranking, cells } = JSON.parse(run(`eval ${flags} --record @rounds --out @duel --json`));
  return visit(scratch("duel/index.html"), async (page) => {
    assert.deepEqual(
      await texts(page, ".ranking b"),
      ranking.map((place) => percent(place.hit_rate)),
    );
    assert.deepEqual(
      await texts(page, ".ranking .note"),
      ranking.map((place) => place.hit_rate_ci.map(percent).join(" to ")),
    );
    assert.deepEqual(
      await texts(page, ".heat b"),
      cells.map((cell) => percent(cell.hit_rate)),
    );

    // Each agent has a shape of its own, on each of its three rounds. `still` lies above `random`.
    assert.deepEqual(await texts(page, ".ranking .mark"), ["●", "■"]);
    const chart = page.getByRole("img", { name: "Hit rate by round against linear" });
    const heights = (glyph) =>
      chart.getByText(glyph).evaluateAll((marks) => marks.map((mark) => mark.getBoundingClientRect().y));
    const [random, still] = [await heights("●"), await heights("■")];
    assert.deepEqual([random.length, still.length], [3, 3]);
    assert.ok(Math.max(...still) < Math.min(...random));
    assert.equal(
      await page.getByRole("img", { name: "against time per decision" }).getByText(/●|■/).count(),
      2,
    );

    assert.equal(await page.locator(".heat a").count(), 12);
    await page.getByRole("link", { name: "worst" }).last().click();
    await page.getByText(/^Turn 0 of/).waitFor();
    assert.equal(await page.textContent("h1"), "still against random");
    await page.getByRole("link", { name: "leaderboard" }).click();
    await page.getByRole("heading", { name: "Leaderboard of the duel" }).waitFor();
  });
});

test("awkward names stay text in a suite's report, which fits a phone", () => {
  const [first, second, formula] = AWKWARD;
  const variants = [first, formula].map((name, index) => `[variants.'${name}']\nhunters = ${index + 1}\n`);
  writeFileSync(scratch("suite.toml"), variants.join(""));
  const flags = "--game arena --suite @suite.toml --shooters direct --battles 1 --set rounds=2 --keep last";
  run(`eval ${flags} --agents ${first}=greedy,${second}=straight --record @rounds --out @arena`);
  const check = async (page) => {
    const names = (await texts(page, "th[scope=row]")).map((text) => text.slice(1));
    assert.deepEqual(new Set(names), new Set([first, second]));
    for (const name of [first, formula]) assert.ok((await texts(page, "h2")).includes(`Ranking in ${name}`));
    assert.equal(await page.locator("script, th b, h2 b, li b").count(), 0);
    await assertFits(page);
    await page.getByRole("link", { name: "last" }).last().click();
    await page.getByText(/^Turn 0 of/).waitFor();
    assert.ok((await page.textContent(".facts")).includes(formula));
  };
  return visit(scratch("arena/index.html"), check, PHONE);
});

test("a run's folder gets a curve for each of its figures", () => {
  mkdirSync(scratch("run"));
  const rows = ["1000,1.0,,2", "2000,2.0,0.5,1.5", "3000,3.0,0.125,1"];
  writeFileSync(scratch("run/metrics.csv"), [`steps,seconds,hit_rate,${AWKWARD[0]}`, ...rows].join("\r\n"));
  run("report --curves @run");
  const check = async (page) => {
    assert.deepEqual(await texts(page, "figcaption"), ["hit rate ends at 12.5%", `${AWKWARD[0]} ends at 1`]);
    assert.equal(await page.getByText("●").count(), 5);
    assert.equal(await page.locator("b").count(), 0);
    await assertFits(page);
  };
  return visit(scratch("run/index.html"), check, PHONE);
});
