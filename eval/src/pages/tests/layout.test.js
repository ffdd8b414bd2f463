// A replay can be read and pointed at, on a phone too.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { assertFits, LONG_NAME, lines, PHONE, record, replay, scratch, scrub, turnShown } from "./fixture.js";

const ROUNDS = {
  duel: record(
    "duel",
    "--agents a-dodger-with-a-long-name=random --shooters circular --set dodger_gun=linear --set shooter_movement=orbit --set power=1",
  ),
  arena: record("arena", "--game arena --agents brainworks --shooters leading --set map=open"),
  crowd: record(
    "crowd",
    "--game arena --agents brainworks --shooters leading --set map=open --set hunters=8 --set health=1000",
  ),
};

/** In the page: over the turns of a round, how often the dodger has its name, and what its tags cover. */
function surveyTags() {
  const slider = document.getElementById("scrub");
  // Firefox pads `getBoundingClientRect` with room for the sharpest corner that a stroke could have.
  const box = (node) => {
    const { x, y, width, height } = node.getBBox();
    const { p1, p2, p3, p4 } = DOMQuad.fromRect({ x, y, width, height });
    return new DOMQuad(
      ...[p1, p2, p3, p4].map((corner) => corner.matrixTransform(node.getScreenCTM())),
    ).getBounds();
  };
  const boxes = (selector) => [...document.querySelectorAll(`#field ${selector}`)].map(box);
  // A text's box has a pixel or two of air around its letters.
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const survey = { turns: 0, named: 0, covered: [] };
  for (let turn = 0; turn <= Math.min(slider.max, 600); turn += 3) {
    slider.value = turn;
    slider.dispatchEvent(new Event("input"));
    const tags = boxes(".label");
    const things = [...tags, ...boxes(".hull"), ...boxes(".bullet circle")];
    if (tags.some((tag) => things.some((thing) => thing !== tag && overlap(tag, thing)))) {
      survey.covered.push(turn);
    }
    survey.turns += 1;
    survey.named += boxes(".label.dodger .tag").length;
  }
  return survey;
}

for (const [name, file] of Object.entries(ROUNDS)) {
  test(`on a phone, the ${name}'s tags cover nothing, and its field and panel fit one screen`, () => {
    const check = async (page) => {
      const { turns, named, covered } = await page.evaluate(surveyTags);
      assert.deepEqual(covered, []);
      assert.ok(named > 0.8 * turns, `named in ${named} of ${turns} turns`);

      await assertFits(page);
      const { y, height } = await page.locator(".players").boundingBox();
      assert.ok(y + height <= PHONE.viewport.height, `the panel ends at ${y + height}`);
    };
    return replay(file, check, PHONE);
  });
}

test("on a phone that lies on its side, the controls and the panel are in sight too", () => {
  const viewport = { width: 740, height: 360 };
  const check = async (page) => {
    await assertFits(page);
    for (const part of [".controls", ".players"]) {
      const { y, height } = await page.locator(part).boundingBox();
      assert.ok(y + height <= viewport.height, `${part} ends at ${y + height}`);
    }
  };
  return replay(ROUNDS.crowd, check, { viewport });
});

/** Plasma hits in every other turn. */
const pelted = record(
  "pelted",
  "--game arena --agents straight --shooters leading --seed 1 --set map=open --set hunters=8 --set health=5000 --set max_turns=600",
);

test("a click on a mark opens its own turn, however close its neighbours are", () =>
  replay(pelted, async (page) => {
    const marks = await page.$$eval("#marks button.hit", (buttons) =>
      buttons.map((button) => {
        const { x, y, width, height } = button.nextSibling.getBoundingClientRect();
        const turn = Number(button.title.split(" ").at(-1));
        return { turn, x: x + width / 2, y: y + height / 2 };
      }),
    );
    // Glyphs are 10 pixels wide, and a pointer moves by whole ones.
    const gap = (mark) =>
      Math.min(...marks.map((other) => (other === mark ? 99 : Math.abs(other.x - mark.x))));
    const crowded = marks.filter((mark) => gap(mark) > 2 && gap(mark) < 6).slice(0, 6);
    assert.ok(crowded.length >= 3);
    for (const { turn, x, y } of crowded) {
      await page.mouse.click(x, y);
      assert.equal(await turnShown(page), turn);
    }
  }));

test("the address follows the turn, and adds nothing to the history", () =>
  replay(ROUNDS.duel, async (page) => {
    const visited = await page.evaluate(() => history.length);
    const reaches = (turn) => page.waitForFunction((hash) => location.hash === hash, `#turn=${turn}`);
    await scrub(page, 40);
    await page.keyboard.press("ArrowRight");
    await reaches(41);
    await page.reload();
    await page.getByText("Turn 41 of").waitFor();

    await page.getByLabel("Speed").selectOption("16");
    await page.getByRole("button", { name: "Play" }).click();
    await reaches(lines(ROUNDS.duel).length - 1);
    assert.equal(await page.evaluate(() => history.length), visited);
  }));

const named = record("named", `--game versus --agents ${LONG_NAME}=random+linear --opponents rammer`);

test("a copied link, and Back, keep whose belief was shown and which layers", () =>
  replay(named, async (page) => {
    const view = () =>
      page.evaluate(() => ({
        believer: document.getElementById("believer").selectedIndex,
        off: [...document.querySelectorAll(".layer input:enabled:not(:checked)")].map((box) => box.name),
        waves: [...document.querySelectorAll("#field .wave")].map((wave) => wave.getAttribute("cx")),
        hidden: document.querySelectorAll("#field .off").length,
      }));
    const { turn } = lines(named).find((line) => line.second_belief?.waves.length);
    await scrub(page, turn);
    const plain = await view();
    await page.getByLabel("Whose belief").selectOption({ label: "rammer" });
    await page.getByLabel("Their danger").uncheck();
    await page.waitForFunction((hash) => location.hash === hash, `#turn=${turn}&belief=2&off=danger`);
    const [link, chosen] = [await page.evaluate(() => location.href), await view()];
    assert.notDeepEqual(chosen.waves, plain.waves);

    writeFileSync(
      scratch("elsewhere.html"),
      '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">',
    );
    for (const open of [() => page.goBack(), () => page.goto(link)]) {
      await page.goto(link.replace("page.html", "elsewhere.html"));
      await open();
      await page.getByText(`Turn ${turn} of`).waitFor();
      assert.deepEqual(await view(), chosen);
    }
    await page.evaluate((turn) => location.assign(`#turn=${turn}`), turn);
    await page.locator("input[name=danger]:checked").waitFor();
    assert.deepEqual(await view(), plain);
  }));

test("a long name pushes neither the menu of beliefs nor the controls off the screen", () =>
  replay(named, async (page) => {
    for (const viewport of [{ width: 1280, height: 720 }, PHONE.viewport, { width: 740, height: 400 }]) {
      await page.setViewportSize(viewport);
      await page.waitForFunction(() => {
        const box = (selector) => document.querySelector(selector).getBoundingClientRect();
        return box("#believer").right < box("#layers").right && box(".controls").bottom <= innerHeight;
      });
      await assertFits(page);
    }
  }));
