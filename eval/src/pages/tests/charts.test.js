import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { isFirefox } from "../tools/browser.js";
import { AWKWARD, assertFits, LONG_NAME, PHONE, run, scratch, texts, visit } from "./fixture.js";

/** What Chart.js has made of a canvas: the top of its y axis, and where each series' points are drawn. */
const plotted = (canvas) =>
  canvas.evaluate((canvas) => {
    const chart = Chart.getChart(canvas);
    const places = ({ label }, index) => [
      label,
      chart.getDatasetMeta(index).data.map(({ x, y }) => ({ x, y })),
    ];
    return { top: chart.scales.y.max, series: Object.fromEntries(chart.data.datasets.map(places)) };
  });

/** Writes a run's metrics, and returns the page of its curves. */
function curves(name, rows) {
  mkdirSync(scratch(name));
  writeFileSync(scratch(`${name}/metrics.csv`), rows.join("\r\n"));
  return JSON.parse(run(`report --curves @${name} --json`)).html;
}

test("the embedded library is the locked release, and a page with charts has its licence", () => {
  const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
  assert.ok(read("vendor/chart.umd.min.js") === read("node_modules/chart.js/dist/chart.umd.min.js"));
  const page = readFileSync(curves("licence", ["steps,seconds,kl", "1,1,1"]), "utf8");
  assert.ok(page.includes(read("node_modules/chart.js/LICENSE.md").trim()));
});

test("a chart tells its values on hover, and makes room when an agent is hidden", () => {
  const flags = "--agents random,still --shooters linear --battles 2 --set rounds=3 --set max_turns=400";
  const { cells } = JSON.parse(run(`eval ${flags} --out @duel --json`));
  return visit(scratch("duel/index.html"), async (page) => {
    const canvas = page.getByRole("img", { name: "Hit rate by round against linear" });
    const before = await plotted(canvas);
    const { random, still } = before.series;
    assert.deepEqual([random.length, still.length], [3, 3]);
    assert.ok(still.every((point, round) => point.y < random[round].y));

    await canvas.hover({ position: { x: still[1].x, y: still[1].y + 10 } });
    await page.getByRole("tooltip").waitFor();
    const rate = ({
      agent,
      runs: [
        {
          by_round: { hits, shots },
        },
      ],
    }) => `${agent}: ${((100 * hits[1]) / shots[1]).toFixed(2)}%`;
    const [title, ...rows] = await texts(page, "[role=tooltip]:visible > *");
    assert.deepEqual([title, ...rows.map((row) => row.slice(1))], ["round: 2", ...cells.map(rate).reverse()]);

    await page.getByRole("checkbox", { name: "still" }).first().uncheck();
    const after = await plotted(canvas);
    assert.deepEqual([after.series.random.length, after.series.still.length], [3, 0]);
    assert.ok(after.top < before.top / 1.5, `${after.top} after ${before.top}`);

    const costs = await plotted(page.getByRole("img", { name: "against time per decision" }));
    assert.ok(costs.series.still[0].y < costs.series.random[0].y);
  });
});

test("a run gets a curve for each figure, and its high first values can be left out", () => {
  const rows = [
    `steps,seconds,hit_rate,${AWKWARD[0]}`,
    "1000,1.0,,2000",
    "2000,2.0,0.5,1.5",
    "3000,3.0,0.125,1",
  ];
  const check = async (page) => {
    assert.deepEqual(await texts(page, "figcaption"), [
      "hit rate averages 12.5% in the last tenth",
      `${AWKWARD[0]} averages 1 in the last tenth`,
    ]);
    assert.equal(await page.locator("b").count(), 0);
    await assertFits(page);

    const canvas = page.locator("canvas").last();
    assert.ok((await plotted(canvas)).top >= 2000);
    await page.getByRole("slider").fill("1");
    assert.equal(await page.textContent("output"), "2,000");
    assert.ok((await plotted(canvas)).top < 2);
  };
  return visit(curves("run", rows), check, PHONE);
});

test("the rate on test guns is drawn beside the run's own", () => {
  const rows = ["steps,seconds,hit_rate,kl,test_hit_rate", "1000,1.0,0.5,1,", "2000,2.0,0.125,1,0.25"];
  const check = async (page) => {
    const captions = [
      "●hit rate averages 12.5% in the last tenth",
      "■test hit rate averages 25% in the last tenth",
      "kl averages 1 in the last tenth",
    ];
    assert.deepEqual(await texts(page, "figcaption div"), captions);
    const { series } = await plotted(page.locator("canvas").first());
    assert.deepEqual(Object.keys(series), ["hit rate", "test hit rate"]);
    await assertFits(page);
  };
  return visit(curves("tested", rows), check, PHONE);
});

test("the labels of an axis differ, and are neither cut nor overprinted", () => {
  const figures = {
    tiny: [1e-9, 2e-9, 4e-9],
    negative: [-123456.7, -123456.9, -123457.3],
    constant: [0.0003, 0.0003, 0.0003],
    zero: [0, 0, 0],
    close: [1.000001, 1.000002, 1.000004],
    vast: [-3e38, 0, 3e38],
    single: ["", 7, ""],
  };
  const row = (steps, index) => [steps, index, ...Object.values(figures).map((values) => values[index])];
  const rows = [["steps", "seconds", ...Object.keys(figures)], ...[1e9, 1.001e9, 1.002e9].map(row)];
  const check = async (page) => {
    const axes = await page.evaluate(() =>
      Object.values(Chart.instances).flatMap((chart) =>
        Object.values(chart.scales).map((scale) => ({
          name: `${scale.id} of ${chart.scales.y.options.title.text}`,
          size: [chart.width, chart.height],
          labels: scale.getLabelItems().map(({ label, font, options }) => {
            chart.ctx.font = font.string;
            const { width } = chart.ctx.measureText(label);
            const [x, y] = options.translation;
            return { label, left: x - (options.textAlign === "right" ? width : width / 2), width, y };
          }),
        })),
      ),
    );
    assert.equal(axes.length, 2 * Object.keys(figures).length);
    for (const { name, size, labels } of axes) {
      const about = `${name}: ${JSON.stringify(labels)}`;
      assert.ok(
        labels.length >= 2 && new Set(labels.map(({ label }) => label)).size === labels.length,
        about,
      );
      labels.forEach(({ left, width, y }, index) => {
        assert.ok(left >= 0 && left + width <= size[0] && y >= 6 && y <= size[1], about);
        const next = labels[index + 1];
        assert.ok(!next || left + width < next.left || Math.abs(y - next.y) >= 12, about);
      });
    }
  };
  return visit(curves("awkward", rows), check, PHONE);
});

test("charts follow a change of theme", { skip: isFirefox && "Firefox cannot be told a theme" }, () =>
  visit(curves("theme", ["steps,seconds,kl", "1,1,1"]), async (page) => {
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await page.waitForFunction(() => {
        const canvas = document.querySelector("canvas");
        return (
          Chart.getChart(canvas).scales.y.getLabelItems()[0].options.color === getComputedStyle(canvas).color
        );
      });
    }
  }),
);

test("a curve's end is the mean of its last tenth, and no point is one stray row", () => {
  const row = (_, index) => `${1000 * (index + 1)},${index},${index === 600 ? 0.9 : 0.3},0.1`;
  const rows = ["steps,seconds,score_share,hit_rate", ...Array.from({ length: 601 }, row)];
  return visit(curves("noisy", rows), async (page) => {
    assert.deepEqual(await texts(page, "figcaption"), [
      "score share averages 30.7% in the last tenth",
      "hit rate (hits taken) averages 10% in the last tenth",
    ]);
    const { y } = await page.$eval("canvas", (canvas) => Chart.getChart(canvas).data.datasets[0].data.at(-1));
    assert.equal(y, 0.5);
  });
});

test("after Back, the charts show what their controls say", () => {
  const flags = "--agents random,still --shooters linear --battles 1 --set rounds=4 --set max_turns=200";
  run(`eval ${flags} --keep first --record @rounds --out @back`);
  return visit(scratch("back/index.html"), async (page) => {
    await page.getByRole("checkbox", { name: "still" }).first().uncheck();
    await page.getByRole("slider").fill("2");
    await page.getByRole("link", { name: "first" }).first().click();
    await page.getByText(/^Turn 0 of/).waitFor();
    await page.goBack();
    await page.locator("output:text-is('3')").waitFor();
    const { random, still } = (await plotted(page.locator("canvas").first())).series;
    assert.equal(await page.getByRole("checkbox", { name: "still" }).first().isChecked(), false);
    assert.deepEqual([random.length, still.length], [2, 0]);
  });
});

test("on a phone, a tooltip of many long names is whole, and names the rounds that it pools", () => {
  const agents = Array.from({ length: 9 }, (_, index) => `${LONG_NAME}${index}=still`);
  run(`eval --agents ${agents} --shooters linear --battles 1 --set rounds=14 --set max_turns=90 --out @many`);
  const check = async (page) => {
    const canvas = page.locator("canvas").first();
    const points = Object.values((await plotted(canvas)).series)[0];
    for (const [{ x, y }, title] of [
      [points.at(-1), "round: 11 to 14"],
      [points[0], "round: 1"],
    ]) {
      await canvas.hover({ position: { x, y: y + 2 } });
      await page.getByRole("tooltip").getByText(title, { exact: true }).waitFor();
      const box = await page.getByRole("tooltip").boundingBox();
      const { width, height } = PHONE.viewport;
      assert.ok(box.x >= 0 && box.x + box.width <= width && box.y >= -1 && box.y + box.height <= height + 1);
      assert.equal(await page.getByRole("tooltip").getByText(LONG_NAME).count(), agents.length);
      assert.ok(await page.getByRole("tooltip").evaluate((node) => node.scrollWidth <= node.clientWidth));
    }
  };
  return visit(scratch("many/index.html"), check, PHONE);
});

test("in versus, a chart has the table's percentages, and a hit rate says that it is hits taken", () => {
  const flags = "--agents random+linear --opponents mirror --battles 2 --set rounds=2 --set max_turns=400";
  run(`eval --game versus ${flags} --out @versus`);
  return visit(scratch("versus/index.html"), async (page) => {
    const canvas = page.getByRole("img", { name: "score share against time" });
    await canvas.hover();
    const share = await page.textContent(".ranking b");
    assert.equal(await page.textContent("[role=tooltip]:visible div"), `●random+linear: ${share}`);
    const axes = await page.evaluate(() =>
      Object.values(Chart.instances).map(({ scales: { y } }) => [y.options.title.text, y.ticks[0].label]),
    );
    const rate = "hit rate (hits taken)";
    assert.deepEqual(axes, [
      [rate, "0%"],
      ["score share", "0%"],
      [rate, "0%"],
    ]);
    assert.ok((await texts(page, ".ranking th")).includes(rate));
    assert.match(await page.innerText(".meaning"), /share of the opponent’s shots that hit the agent/);
  });
});
