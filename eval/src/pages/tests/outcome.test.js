// A replay says who won and why the round ended, and marks all that cost energy.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../tools/browser.js";
import { lines, record, replay, run, scratch, scrub, stored, turnShown } from "./fixture.js";

const trace = (name) => join(root, "tests/traces", `${name}.jsonl.gz`);
const marks = (page, kind) =>
  page.$$eval(`#marks button[title^="${kind}"]`, (marks) => marks.map((mark) => mark.title));

/** Every turn that some marks' titles cover. */
const turnsOf = (titles) =>
  titles.flatMap((title) => {
    const [, first, last = first] = title.match(/on turns? (\d+)(?: to (\d+))?$/);
    return Array.from({ length: last - first + 1 }, (_, index) => Number(first) + index);
  });

/** The outcome is in the page's own text, so most cases need no browser. */
function outcome(file) {
  run("replay --html @text.html", file);
  return readFileSync(scratch("text.html"), "utf8").match(/<p id="outcome">(.*)<\/p>/)[1];
}

test("a replay says who won, and why the round ended", () => {
  const ram = "--shooters head-on --set shooter_movement=ram --set power=0.1";
  const arena = "--game arena --agents straight --shooters leading";
  const rounds = [
    ["--agents still --shooters linear", "linear won on turn #: a bullet killed still."],
    [`--agents still ${ram}`, "head-on won on turn #: a collision killed still."],
    [`--agents still ${ram} --set rules=tank-royale`, "head-on won on turn #: a collision killed still."],
    ["--agents surfer --shooters head-on", "surfer survived: on turn #, head-on had no energy left to fire."],
    [
      "--agents surfer --shooters head-on --set max_turns=20",
      "Nobody won: both were alive at the limit of # turns.",
    ],
    ["--game gun --agents linear --opponents still", "linear won on turn #: a bullet killed still."],
    [`${arena} --set max_turns=5`, "straight reached 0 goals, and was alive at the limit of # turns."],
    [
      `${arena} --set health=1 --set weapon=rocket`,
      /^straight reached \d+ goals?, and was killed by hunter 1’s rocket on turn #\.$/,
    ],
  ].map(([flags, words], index) => [record(`end-${index}`, flags), words]);
  for (const [file, words] of [
    ...rounds,
    [trace("classic/drain-1-3"), "A draw on turn #: a bullet killed each."],
    [trace("classic/walls-1-0"), "robot 1 won on turn #: a collision killed robot 2."],
    [trace("tank-royale/10-wide"), "robot 1 won on turn #: the inactivity zap killed robot 2."],
    [trace("tank-royale/08-idle"), "Nobody won: the trace ends on turn # with both alive."],
    [stored("arena-1.jsonl.gz"), "brainworks reached 0 goals, and was alive at the limit of # turns."],
    [
      stored("versus-1.jsonl.gz"),
      "Nobody won: both were alive at the limit of # turns. Points: 44.3 for policy-1-robot.safetensors, 106.8 for rammer.",
    ],
  ]) {
    const told = outcome(file).replace(new RegExp(`(?<=turn |limit of )${lines(file).at(-1).turn}\\b`), "#");
    (words instanceof RegExp ? assert.match : assert.equal)(told, words);
  }
});

test("a fall into a pit is told as one", () => {
  const [header, ...frames] = lines(stored("arena-1.jsonl.gz"));
  const { position } = Object.assign(frames.at(-1).bodies[0], { health: 0 });
  const [column, row] = [position.x, position.y].map((value) => Math.floor(value / header.tile));
  header.map[row] = [...header.map[row]].with(column, "~").join("");
  writeFileSync(scratch("fall.jsonl"), [header, ...frames].map((line) => JSON.stringify(line)).join("\n"));
  assert.equal(outcome(scratch("fall.jsonl")), "brainworks reached 0 goals, and fell into a pit on turn 60.");
});

test("two robots of one name are told apart, with their points and the zap that killed them", () => {
  const file = record("zap", "--game versus --agents shielder --opponents shielder --set max_turns=2000");
  const [{ inactivity_time, turns }] = lines(file);
  return replay(file, async (page) => {
    const names = ["shielder (robot 1)", "shielder (robot 2)"];
    assert.equal(
      await page.innerText("#outcome"),
      `A draw on turn ${turns}: the inactivity zap killed each. Points: 0.0 for ${names[0]}, 0.0 for ${names[1]}.`,
    );
    assert.deepEqual(await page.locator("#believer option").allTextContents(), names);
    assert.deepEqual(await marks(page, "Inactivity"), [
      `Inactivity zap on turns ${inactivity_time + 2} to ${turns}`,
    ]);
    assert.deepEqual(
      await marks(page, "Death"),
      [1, 2].map((robot) => `Death of robot ${robot} on turn ${turns}`),
    );
    await page.getByTitle("Inactivity zap").click();
    assert.equal(await turnShown(page), inactivity_time + 2);
  });
});

test("the zap is marked between weak shots and hits, in just the turns that the rules have it", () => {
  const file = record("weak", "--agents random --shooters head-on --set power=0.1 --set max_turns=1300");
  const [, ...turns] = lines(file);
  // This dodger has no gun, so it loses exactly 0.1 to nothing else.
  const loss = (turn) => turns[turn - 2]?.robots[0].energy - turns[turn - 1].robots[0].energy;
  return replay(file, async (page) => {
    const spells = await marks(page, "Inactivity");
    const isQuiet = (turn) => turns[turn - 1].events[0].length === 0;
    const zapped = turns.map(({ turn }) => turn).filter((turn) => Math.abs(loss(turn) - 0.1) < 1e-9);
    assert.equal(spells.length, 2);
    assert.deepEqual(turnsOf(spells).filter(isQuiet), zapped.filter(isQuiet));
  });
});

for (const [name, collision, wall] of [
  ["classic/walls-1-0", "hit_robot", "hit_wall"],
  ["tank-royale/03-ram", "bot_hit_bot", "bot_hit_wall"],
]) {
  test(`the real engine's ${name} has a mark for each collision and wall, and none for a zap`, () => {
    const [, ...turns] = lines(trace(name));
    const having = (sought) =>
      turns.filter(({ events }) => events.flat().some(({ type }) => type === sought)).map(({ turn }) => turn);
    return replay(trace(name), async (page) => {
      assert.deepEqual(turnsOf(await marks(page, "Collision")), having(collision));
      assert.deepEqual(new Set(turnsOf(await marks(page, "Wall"))), new Set(having(wall)));
      assert.deepEqual(await marks(page, "Inactivity"), []);
      assert.deepEqual(await marks(page, "Death"), [`Death of robot 2 on turn ${turns.length}`]);
    });
  });
}

test("the arena marks a death, and its killing blow costs only the health that was left", () => {
  const file = record(
    "blow",
    "--game arena --agents straight --shooters leading --set health=3 --set weapon=plasma",
  );
  const { turn } = lines(file).at(-1);
  return replay(file, async (page) => {
    assert.deepEqual(await marks(page, "Death"), [`Death of dodger on turn ${turn}`]);
    await scrub(page, turn);
    assert.equal(
      await page.textContent("[data-reading='last wound'] dd"),
      `turn ${turn}: 3 from hunter 1’s plasma`,
    );
  });
});
