import assert from "node:assert/strict";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../tools/browser.js";
import {
  AWKWARD,
  assertFits,
  lines,
  PHONE,
  record,
  replay,
  run,
  scratch,
  scrub,
  stored,
  turnShown,
} from "./fixture.js";

const shapes = (page, layer) => page.locator(`#field [data-layer=${layer}] > *:visible`).count();

/** Where the browser has drawn what `selector` matches, in the game's units from the top left. */
const drawn = (page, selector, size) =>
  page.$$eval(
    `#field ${selector}`,
    (nodes, [width, height]) =>
      nodes.map((node) => {
        const [own, field] = [node, node.ownerSVGElement].map((one) => one.getBoundingClientRect());
        const [x, y] = [own.x + own.width / 2 - field.x, own.y + own.height / 2 - field.y];
        return { x: (x * width) / field.width, y: (y * height) / field.height };
      }),
    size,
  );

const written = async (page) =>
  (await page.locator("dt:text-is('position') + dd").allTextContents()).map((text) => {
    const [x, y] = text.split(", ").map(Number);
    return { x, y };
  });

function assertNear(shown, truth, tolerance) {
  assert.equal(shown.length, truth.length);
  shown.forEach(({ x, y }, index) => {
    const error = Math.hypot(x - truth[index].x, y - truth[index].y);
    assert.ok(error <= tolerance, `${x}, ${y} is shown for ${truth[index].x}, ${truth[index].y}`);
  });
}

/** Scrubs to and fro, and compares the page with the file's own lines. */
function assertShowsDuel(file) {
  const trace = lines(file);
  const [{ width, height }, last] = [trace[0], trace.length - 1];
  const flip = ({ x, y }) => ({ x, y: height - y });
  return replay(file, async (page) => {
    for (const turn of [last, 0, last >> 1, 45]) {
      await scrub(page, turn);
      const robots = trace[turn].robots ?? trace[turn].bots;
      const bullets = (trace[turn].bullets ?? []).filter(({ state = "moving" }) => state === "moving");
      assertNear(await written(page), robots, 0.008);
      assertNear(await drawn(page, ".outline", [width, height]), robots.map(flip), 0.1);
      assertNear(await drawn(page, ".bullet circle", [width, height]), bullets.map(flip), 0.1);
    }
  });
}

const FIGHT = "--shooters knn --set dodger_gun=linear --set shooter_movement=orbit --set power=1";
const duel = record("duel", `--agents surfer ${FIGHT}`);

test("a recorded duel shows the positions of its trace", async () => {
  await assertShowsDuel(duel);
  await assertShowsDuel(record("royale", `--agents random ${FIGHT} --set rules=tank-royale`));
});

for (const name of ["classic/chase-1-0.jsonl.gz", "tank-royale/10-wide.jsonl.gz"]) {
  test(`so does the real engine's ${name}`, () => assertShowsDuel(join(root, "tests/traces", name)));
}

test("keys and mouse play, step, scrub and find the hits", () => {
  const file = record("hit", "--agents random --shooters circular");
  const turns = lines(file).slice(1);
  const hits = turns.filter(({ events }) => events[0].some(({ type }) => type === "hit_by_bullet"));
  const [first, second] = hits.map((line) => line.turn);
  return replay(file, async (page) => {
    const expected = { End: turns.length, Home: 0, "Shift+ArrowRight": 10, ArrowLeft: 9, h: first };
    for (const [key, turn] of [...Object.entries(expected), ["h", second], ["Shift+H", first]]) {
      await page.keyboard.press(key);
      assert.equal(await turnShown(page), turn, key);
    }
    for (const [name, turn] of [
      ["Next hit", second],
      ["Step forward", second + 1],
      ["Step back", second],
    ]) {
      await page.getByRole("button", { name }).click();
      assert.equal(await turnShown(page), turn, name);
    }
    assert.equal(await page.locator("#marks button.hit").count(), hits.length);
    await page.getByTitle(`Hit on turn ${first}`, { exact: true }).click();
    assert.equal(await turnShown(page), first);
    await page.getByRole("slider").click();
    assert.ok(Math.abs((await turnShown(page)) - turns.length / 2) < 2);

    await page.keyboard.press("Home");
    await page.getByRole("button", { name: "Play" }).click();
    await page.waitForFunction(() => document.getElementById("scrub").value > 2);
    await page.keyboard.press("Space");
    const paused = await turnShown(page);
    await page.waitForTimeout(150);
    assert.equal(await turnShown(page), paused);

    await page.getByLabel("Speed").selectOption("8");
    await page.keyboard.press("+");
    assert.equal(await page.getByLabel("Speed").inputValue(), "16");
    await page.keyboard.press("Space");
    await page.getByText(`Turn ${turns.length} of`).waitFor();
    assert.equal(await page.textContent("#play"), "Play");

    await page.goto(new URL("#turn=7", page.url()).href);
    await page.getByText("Turn 7 of").waitFor();
  });
});

test("each layer of a duel has its switch", () => {
  const full = ({ shadows, radius }) => shadows.some(({ low, high }) => (high - low) * radius > 1);
  const { turn, belief } = lines(duel).find((line) => line.belief?.waves.some(full));
  return replay(duel, async (page) => {
    await scrub(page, turn);
    const radii = await page.$$eval("#field .wave", (waves) => waves.map((wave) => wave.r.baseVal.value));
    assert.deepEqual(
      radii.map(Math.round),
      belief.waves.map((wave) => Math.round(wave.radius)),
    );
    for (const [index, layer] of ["waves", "danger", "reach", "shadows", "bullets", "levels"].entries()) {
      assert.ok((await shapes(page, layer)) > 0, layer);
      await page.keyboard.press(`${index + 1}`);
      assert.equal(await shapes(page, layer), 0, layer);
      await page.locator(`input[name=${layer}]`).check();
      assert.ok((await shapes(page, layer)) > 0, layer);
    }
  });
});

test("the arena shows its bodies, missiles, paths and options", () => {
  const file = record("arena", "--game arena --agents brainworks --shooters leading --set hunters=2");
  const [{ map, tile }, ...frames] = lines(file);
  const size = [map[0].length * tile, map.length * tile];
  const torn = ({ options, chances }) => options.some((one) => one.struck) && Math.max(...chances) < 1;
  const { turn, bodies, missiles, belief } = frames.find(
    (frame) => frame.missiles.length && frame.belief && torn(frame.belief),
  );
  const places = (things) => things.map((thing) => thing.position);
  return replay(file, async (page) => {
    await scrub(page, turn);
    assertNear(await written(page), places(bodies), 0.008);
    assertNear(await drawn(page, ".hull", size), places(bodies), 0.5);
    assertNear(await drawn(page, ".bullet circle", size), places(missiles), 0.5);
    const paths = await page.$$eval("#field .path", (paths) => paths.map((path) => path.getAttribute("d")));
    assert.deepEqual(
      paths.map((path) => path.split("L").length - 1),
      bodies.map((body) => body.path.length),
    );
    const texts = await page.locator("#options div").allTextContents();
    belief.options.forEach(({ struck }, move) => {
      const percent = Number(texts[move].match(/(\d+)%/)?.[1] ?? 0);
      assert.ok(Math.abs(percent - 100 * belief.chances[move]) < 0.6, texts[move]);
      assert.equal(texts[move].match(/missile|wall|pit/)?.[0] ?? null, struck);
    });
    assert.equal(await page.getAttribute("#options .chosen", "title"), belief.chosen);
  });
});

test("an awkward name stays text, and the page fits a phone", async () => {
  for (const [index, agent] of ["still --game duel", "straight --game arena"].entries()) {
    const name = AWKWARD[index];
    const file = record(`name-${index}`, `--agents ${name}=${agent} --set max_turns=5`);
    const check = async (page) => {
      assert.ok((await page.title()).startsWith(`${name} against`));
      assert.ok((await page.locator("#field .tag").allTextContents()).includes(name));
      assert.equal(await page.locator("header b, aside b").count(), 0);
      await assertFits(page);
    };
    await replay(file, check, PHONE);
  }
});

const LONG = {
  duel: "--agents still --shooters head-on --set dodger_gun=head-on --set power=0.1 --set gun_cooling_rate=0.05",
  arena:
    "--game arena --agents brainworks --shooters leading --set map=pillars --set health=1e6 --set hunters=4",
};

for (const [game, flags] of Object.entries(LONG)) {
  test(`10,000 turns of the ${game} take under 5 MB, and a turn draws only itself`, (context) =>
    replay(record(`long-${game}`, `${flags} --set max_turns=10000`), async (page) => {
      const { size } = statSync(scratch("page.html"));
      assert.ok(size < 5e6);
      await scrub(page, 10000);
      assert.equal(await page.textContent("#clock"), "Turn 10000 of 10000");
      const { most, median } = await page.evaluate(() => {
        const slider = document.getElementById("scrub");
        const steps = Array.from({ length: 101 }, (_, step) => {
          const start = performance.now();
          slider.value = (step * 6181) % 10000;
          slider.dispatchEvent(new Event("input"));
          document.body.getBoundingClientRect();
          return [performance.now() - start, document.querySelectorAll("#scene *").length];
        });
        const median = steps.map(([time]) => time).sort((a, b) => a - b)[50];
        return { median, most: Math.max(...steps.map(([, count]) => count)) };
      });
      assert.ok(most < 300, `${most} shapes`);
      context.diagnostic(`${size} bytes; ${median.toFixed(1)} ms of script and layout to a scrub`);
    }));
}

test("a round of two robots shows the belief of either", () => {
  const file = record("versus", "--game versus --agents surfer+linear --opponents goto-surfer+linear");
  const waves = (line, key) => line[key]?.waves.length;
  const line = lines(file).find((one) => waves(one, "belief") > 0 && waves(one, "second_belief") > 0);
  return replay(file, async (page) => {
    await scrub(page, line.turn);
    for (const [name, key] of [
      ["goto-surfer+linear", "second_belief"],
      ["surfer+linear", "belief"],
    ]) {
      await page.getByLabel("Whose belief").selectOption({ label: name });
      const xs = await page.$$eval("#field .wave", (nodes) => nodes.map((node) => node.getAttribute("cx")));
      const row = (x) => ({ x: Number(x), y: 0 });
      const origins = line[key].waves.map((wave) => row(wave.origin.x));
      assertNear(xs.map(row), origins, 0.01);
    }
  });
});

test("a robot with no belief of its own is shown with the waves that it could hear, in any seat", () => {
  for (const [index, [flags, keys]] of [
    ["--game gun --agents linear --opponents random", ["belief"]],
    ["--agents random --shooters linear --set observation=scan", ["belief"]],
    [
      "--game versus --agents random+linear --opponents mirror --set observation=scan",
      ["belief", "second_belief"],
    ],
  ].entries()) {
    const turns = lines(record(`simple-${index}`, `${flags} --set max_turns=80`)).slice(1, -1);
    keys.forEach((key, seat) => {
      const { bullets, [key]: belief } = turns.find((line) => line[key].waves.length > 0);
      const [{ origin, radius }] = belief.waves;
      const { x, y } = bullets.find(({ owner }) => owner !== seat);
      assert.ok(Math.abs(Math.hypot(x - origin.x, y - origin.y) - radius) < 1e-6, flags);
    });
    assert.equal("second_belief" in turns[0], keys.length === 2);
  }
});

test("a page replaces an earlier page of its kind, and no other file", () => {
  const refused = (line, name) => {
    const before = readFileSync(scratch(name));
    assert.throws(() => run(line), { status: 2, stderr: new RegExp(`would replace .*${name}`) });
    assert.deepEqual(readFileSync(scratch(name)), before);
  };
  for (const name of ["a.jsonl.gz", "b.jsonl.gz"]) copyFileSync(stored("duel-1.jsonl.gz"), scratch(name));
  run("report --out @board", stored("result-1.json"));
  writeFileSync(scratch("a.html"), "<!doctype html><p>My notes");
  for (const name of ["b.jsonl.gz", "board/leaderboard.json", "board/index.html"]) {
    refused(`replay @a.jsonl.gz --html @${name}`, name);
  }
  refused("replay @a.jsonl.gz", "a.html");
  writeFileSync(scratch("b.html"), "");
  for (const file of ["b", "a"]) run(`replay @${file}.jsonl.gz --html @b.html`);

  writeFileSync(scratch("metrics.csv"), "steps,seconds,kl\n1,1,1");
  writeFileSync(scratch("index.html"), "My notes");
  for (const _ of [1, 2]) assert.match(run("report --curves @."), /curves\.html/);
  assert.equal(readFileSync(scratch("index.html"), "utf8"), "My notes");
  writeFileSync(scratch("curves.html"), "More notes");
  refused("report --curves @.", "curves.html");
});
