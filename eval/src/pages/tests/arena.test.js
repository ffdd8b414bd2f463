// The arena's replay tells all that happened to the dodger, and who did it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, record, replay, scrub, stored, texts } from "./fixture.js";

const harmsDodger = (burst) => burst.harm.some(([body]) => body === 0);

const CROWD =
  "--game arena --agents straight --shooters leading --set map=open --set hunters=8 --set health=5000 --set max_turns=600";
const crowd = record("crowd", CROWD);
const brawl = record("brawl", `${CROWD} --seed 1`);

for (const [name, file, title, isSought] of [
  ["a stray hit", crowd, "Stray hit", (burst) => burst.target !== 0],
  ["a hit in the turn of its firing", brawl, "Hit", (burst) => burst.target === 0 && burst.age === 0],
]) {
  test(`every wound has a mark, and ${name} has a burst and a story`, () => {
    const wounds = lines(file).filter(({ bursts = [] }) => bursts.some(harmsDodger));
    const { turn, bursts } = wounds.find(({ bursts }) => bursts.filter(harmsDodger).every(isSought));
    return replay(file, async (page) => {
      const titles = await page.$$eval("#marks button.hit", (marks) => marks.map((mark) => mark.title));
      assert.deepEqual(
        titles.map((title) => Number(title.split(" ").at(-1))),
        wounds.map((frame) => frame.turn),
      );
      assert.ok(titles.includes(`${title} on turn ${turn}`));

      await scrub(page, turn);
      const { owner, target, weapon, position } = bursts.find(harmsDodger);
      const story = await page.textContent("[data-reading='last wound'] dd");
      assert.ok(story.includes(`from hunter ${owner}’s ${weapon}`), story);
      assert.equal(story.includes(`meant for hunter ${target}`), target !== 0);
      const rings = await page.$$eval(`#field .burst.shooter-${owner} circle`, (rings) =>
        rings.map((ring) => [ring.cx.baseVal.value, ring.cy.baseVal.value]),
      );
      assert.ok(rings.some(([x, y]) => Math.hypot(x - position.x, y - position.y) < 0.1));
    });
  });
}

test("each hunter has a number and a colour, on the field and on the panel", () =>
  replay(crowd, async (page) => {
    assert.deepEqual(await texts(page, "#field .number"), [..."12345678"]);
    const colours = (selector, property) =>
      page.$$eval(selector, (nodes, key) => nodes.map((node) => getComputedStyle(node)[key]), property);
    const hulls = await colours("#field .hull", "stroke");
    assert.equal(new Set(hulls).size, 9);
    assert.deepEqual(await colours(".player .name", "color"), hulls);
    assert.deepEqual(await colours("#field .path", "stroke"), hulls);
  }));

test("a policy's panel shows its move, and does not say that it is not dodging", () => {
  const file = record("policy", "--game arena --agents learned --shooters direct --set max_turns=50");
  return replay(file, async (page) => {
    const { turn, action } = lines(file)[30];
    await scrub(page, turn);
    assert.equal(await page.textContent("#verdict"), `chose ${action}; no chances recorded`);
    assert.equal(await page.getAttribute("#options .chosen", "title"), action);
  });
});

test("a round looks the same from plans as from the whole paths of the first release", async () => {
  const seen = [];
  for (const name of ["arena-1-with-plans.jsonl.gz", "arena-1-with-whole-paths.jsonl.gz"]) {
    await replay(stored(name), async (page) => {
      const shown = await page.$$eval("#marks button", (marks) => marks.map((mark) => mark.title));
      for (const turn of [1, 30, 60]) {
        await scrub(page, turn);
        shown.push(
          ...(await page.$$eval("#field .path", (paths) => paths.map((it) => it.getAttribute("d")))),
        );
      }
      seen.push(shown);
    });
  }
  assert.deepEqual(seen[0], seen[1]);
  assert.ok(seen[0].some((path) => path.split("L").length > 40));
});
