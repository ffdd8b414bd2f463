import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { AWKWARD, assertFits, PHONE, run, scratch, stored, texts, visit } from "./fixture.js";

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
      await texts(page, ".ranking .interval"),
      ranking.map((place) => place.hit_rate_ci.map(percent).join(" to ")),
    );
    assert.deepEqual(
      await texts(page, ".heat b"),
      cells.map((cell) => percent(cell.hit_rate)),
    );

    const key = await texts(page, ".heat-key span");
    assert.deepEqual([key[0], key.at(-1)], [0, Math.max(...cells.map((cell) => cell.hit_rate))].map(percent));

    assert.equal(await page.locator(".heat a").count(), 12);
    await page.getByRole("link", { name: "worst" }).last().click();
    await page.getByText(/^Turn 0 of/).waitFor();
    assert.equal(await page.textContent("h1"), "still against random");
    await page.getByRole("link", { name: "leaderboard" }).click();
    await page.getByRole("heading", { name: "Leaderboard of the duel" }).waitFor();
  });
});

for (const [player, opponent, better] of [
  ["agent", "shooter", "Lower"],
  ["shooter", "agent", "Higher"],
]) {
  test(`the ${player}s are ranked, each with its lead over the next`, () => {
    const flags = "--agents random,still,surfer --shooters head-on,linear,random --battles 3 --set rounds=2";
    const result = JSON.parse(run(`eval ${flags} --set max_turns=300 --rank ${player}s --out @sides --json`));
    const names = result.ranking.map((place) => place[player]);
    return visit(scratch("sides/index.html"), async (page) => {
      const shown = async (table) => (await texts(page, `${table} tbody th`)).map((text) => text.slice(1));
      assert.deepEqual(await shown(".ranking"), names);
      assert.deepEqual(await shown(".heat"), names);
      assert.equal(await page.textContent(".ranking thead .name"), player);
      assert.ok((await page.innerText("main")).includes(`over the ${opponent}s. ${better} is better`));

      const lead = ({ lead, lead_ci }) => `${percent(lead)} (${lead_ci.map(percent).join(" to ")})`;
      assert.deepEqual(await texts(page, ".lead"), [...result.ranking.slice(0, -1).map(lead), ""]);

      const opponents = await texts(page, ".heat thead th");
      const rate = (name, other) =>
        percent(result.cells.find((cell) => cell[player] === name && cell[opponent] === other).hit_rate);
      assert.deepEqual(
        await texts(page, ".heat b"),
        names.flatMap((name) => opponents.map((other) => rate(name, other))),
      );
      assert.deepEqual(await texts(page, "figcaption"), opponents);
      const tops = await page.$$eval("figcaption + * canvas", (canvases) =>
        canvases.map((canvas) => Chart.getChart(canvas).scales.y.max),
      );
      assert.equal(new Set(tops).size === 1, player === "agent", `${tops}`);
      assert.equal((await page.innerText("main")).includes("µs per decision"), player === "agent");
    });
  });
}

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
    assert.equal(await page.locator("main script, th b, h2 b, li b").count(), 0);
    assert.equal(await page.getByRole("columnheader", { name: "µs per decision" }).count(), 1);
    assert.ok((await page.textContent(".facts")).includes(`a suite of the variants ${first}, ${formula}`));
    assert.doesNotMatch(await page.innerText("main"), /learns/);
    await assertFits(page);
    await page.getByRole("link", { name: "last" }).last().click();
    await page.getByText(/^Turn 0 of/).waitFor();
    assert.ok((await page.textContent(".facts")).includes(formula));
  };
  return visit(scratch("arena/index.html"), check, PHONE);
});

test("a report names its suite and its rule set", async () => {
  for (const [flags, facts] of [
    ["--suite five-guns", "suite five-guns · classic rules."],
    [
      "--suite full-duel --shooters linear --set rounds=1 --set rules=tank-royale",
      "suite full-duel, with changes to rounds, rules, shooter · tank-royale rules.",
    ],
    ["--shooters linear", "classic rules."],
  ]) {
    run(`eval --agents still --battles 1 --out @named ${flags}`);
    await visit(scratch("named/index.html"), async (page) => {
      assert.equal(await page.textContent(".facts b"), facts);
    });
  }
});

test("a report splits generated guns by kind, as its JSON does", () => {
  const flags = "--agents still,random --battles 12 --set rounds=1 --set max_turns=300";
  const { cells } = JSON.parse(run(`eval --suite unseen ${flags} --out @kinds --json`));
  const check = async (page) => {
    const agents = await texts(page, ".kinds thead th");
    const { kinds } = cells.find((cell) => cell.agent === agents[1]);
    const rates = kinds.map((kind) => percent(kind.hit_rate));
    assert.deepEqual(await texts(page, ".kinds tbody td:last-child b"), rates);
    assert.match(
      await page.textContent(".kinds tbody th"),
      new RegExp(`^${kinds[0].kind} ${kinds[0].battles} battle`),
    );
    await assertFits(page);
  };
  return visit(scratch("kinds/index.html"), check, PHONE);
});

test("a cell with no shots has no rate", () => {
  run("eval --agents still --shooters linear --battles 2 --set max_turns=5 --out @quiet");
  return visit(scratch("quiet/index.html"), async (page) => {
    assert.equal((await page.innerText(".heat tbody td")).trim(), "no shots");
    assert.doesNotMatch(await page.innerText("main"), /0\.00%|NaN/);
  });
});

test("on a phone, a table says how many of its columns are out of sight", () => {
  run("eval --agents still --battles 1 --set rounds=1 --set max_turns=90 --out @wide");
  const check = async (page) => {
    const [hint, card] = [".more:has(+ * .heat)", ".scroll:has(.heat)"].map((one) => page.locator(one));
    await hint.getByText("Scroll for 6 more columns →").waitFor();
    assert.equal(await page.locator(".heat thead th").count(), 9);
    await card.evaluate((node) => node.scrollTo(node.scrollWidth, 0));
    await hint.getByText("← Scroll back").waitFor();
    await page.setViewportSize({ width: 1280, height: 720 });
    await hint.waitFor({ state: "hidden" });
  };
  return visit(scratch("wide/index.html"), check, PHONE);
});

test("the rumble's page explains its figures, and fits a phone", () => {
  run("report --out @rumble", stored("rumble-1.json"));
  const check = async (page) => {
    const meaning = (term) => page.innerText(`dt:text-is("${term}") + dd`);
    assert.match(await meaning("APS"), /^Average percentage score/);
    assert.match(await meaning("PWIN"), /score is over 50/);
    await page
      .getByText(/^Scroll for/)
      .first()
      .waitFor();
    await assertFits(page);
  };
  return visit(scratch("rumble/index.html"), check, PHONE);
});
