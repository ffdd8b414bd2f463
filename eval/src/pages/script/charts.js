// Has Chart.js draw the page's charts, and wires what leaves out an agent or the first values.

import { tooltipFor } from "./tooltip.js";

/** Chart.js's shape for each glyph of a legend: solid, and hollow. */
const SHAPES = [
  ["●○", { pointStyle: "circle" }],
  ["■□", { pointStyle: "rect" }],
  ["▲△", { pointStyle: "triangle" }],
  ["◆◇", { pointStyle: "rectRot" }],
  ["▼▽", { pointStyle: "triangle", pointRotation: 180 }],
];
/** A line with more points than this shows only the one that is pointed at. */
const MOST_MARKS = 40;
/** The digits of a tick. Fewer could print the same at neighbouring ticks. */
const TICK_DIGITS = 9;

/** A value as people read it on `axis`. */
function read(value, axis, digits) {
  const size = Math.abs(value);
  const isExtreme = size >= 1e15 || (size > 0 && size < 1e-4);
  return value.toLocaleString("en", {
    style: axis.percent ? "percent" : "decimal",
    notation: isExtreme ? "scientific" : size >= 1e4 ? "compact" : "standard",
    maximumSignificantDigits: digits,
    signDisplay: "negative",
  });
}

/** One value, with a share to as many places as in the tables. */
const figure = (value, axis) => (axis.percent ? `${(100 * value).toFixed(2)}%` : read(value, axis, 4));

/** Chart.js has no square-root scale, so such an axis is an even one over the values' roots. */
const stretch = (value, axis) => (axis.scale === "root" ? Math.sqrt(value) : value);
const unstretch = (place, axis) => (axis.scale === "root" ? place ** 2 : place);

function scale(axis, mostTicks) {
  return {
    type: axis.scale === "log" ? "logarithmic" : "linear",
    beginAtZero: ["from-zero", "root"].includes(axis.scale),
    title: { display: true, text: axis.title, padding: 2 },
    ticks: {
      callback: (place) => read(unstretch(place, axis), axis, TICK_DIGITS),
      precision: axis.scale === "count" ? 0 : undefined,
      maxTicksLimit: mostTicks,
      maxRotation: 0,
      autoSkipPadding: 10,
    },
  };
}

function dataset({ name, mark: { glyph, colour }, points }) {
  const [glyphs, shape] = SHAPES.find(([glyphs]) => glyphs.includes(glyph));
  const radius = points.length === 1 ? 6 : 3.5;
  return {
    ...shape,
    label: name,
    glyph,
    data: [],
    borderColor: colour,
    backgroundColor: glyph === glyphs[0] ? colour : "transparent",
    borderWidth: 1.5,
    pointRadius: points.length > MOST_MARKS ? 0 : radius,
    pointHoverRadius: radius + 2,
    clip: false,
  };
}

function draw(canvas, { x, y, series }) {
  const isScatter = x.scale === "log";
  const tooltip = {
    enabled: false,
    external: tooltipFor(canvas),
    itemSort: (one, other) => other.raw.y - one.raw.y,
    callbacks: {
      title: ([{ raw }]) => `${x.title}: ${raw.pools?.join(" to ") ?? read(raw.x, x, 4)}`,
      label: ({ dataset, raw }) => `${dataset.label}: ${figure(unstretch(raw.y, y), y)}`,
    },
  };
  return new Chart(canvas, {
    type: "line",
    data: { datasets: series.map(dataset) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 6, right: 8 } },
      interaction: { mode: "nearest", axis: isScatter ? "xy" : "x", intersect: false },
      scales: { x: scale(x, 7), y: scale(y, 7) },
      plugins: { legend: { display: false }, tooltip },
    },
  });
}

/** The charts of one section, which share a legend and a slider. */
function drawGroup(section) {
  const panels = [...section.querySelectorAll("canvas")].map((canvas) => {
    const spec = JSON.parse(canvas.dataset.chart);
    return { ...spec, chart: draw(canvas, spec) };
  });
  const points = panels.flatMap(({ series }) => series.flatMap((line) => line.points));
  const startOf = ({ x, pools }) => pools?.[0] ?? x;
  const starts = [...new Set(points.map(startOf))].sort((a, b) => a - b);
  const slider = section.querySelector(".from input");
  if (slider) slider.max = Math.max(0, starts.length - 2);

  const update = () => {
    const start = starts[slider?.valueAsNumber ?? 0];
    const hidden = new Set([...section.querySelectorAll(".legend :not(:checked)")].map((box) => box.value));
    if (slider) section.querySelector(".from output").value = read(start, panels[0].x, 4);
    let highest = 0;
    for (const { y, series, chart } of panels) {
      series.forEach(({ name, points }, index) => {
        const kept = points.filter((point) => point.x >= start && !hidden.has(name));
        const data = kept.map((point) => ({ ...point, y: stretch(point.y, y) }));
        chart.data.datasets[index].data = data;
        highest = Math.max(highest, ...data.map((point) => point.y));
      });
    }
    for (const { chart } of panels) {
      // Charts of one figure are to be compared, so they get one scale.
      if ("oneScale" in section.dataset) chart.options.scales.y.suggestedMax = highest;
      chart.update();
    }
  };
  section.addEventListener("input", update);
  // After Back, a browser puts the controls as they were left, and sends no `input`.
  addEventListener("pageshow", () => setTimeout(update));
  update();

  for (const { y, series, chart } of panels) {
    const lasts = chart.canvas.closest("figure").querySelectorAll(".last");
    for (const [index, last] of lasts.entries()) {
      last.append(`averages ${read(meanOfLastTenth(series[index].points), y, 3)} in the last tenth`);
    }
  }
}

/** The last point alone is mostly noise. */
function meanOfLastTenth(points) {
  const end = points.at(-1).x;
  const last = points.filter(({ x }) => x === end || x > 0.9 * end);
  return last.reduce((sum, { y }) => sum + y, 0) / last.length;
}

/** A canvas knows nothing of the page's theme, so it is told. */
function followTheme() {
  const { color, borderColor, fontFamily } = getComputedStyle(document.querySelector(".chart"));
  Object.assign(Chart.defaults, { color, borderColor });
  Chart.defaults.font.family = fontFamily;
  for (const chart of Object.values(Chart.instances)) {
    for (const { ticks, title, grid } of Object.values(chart.config.options.scales)) {
      ticks.color = color;
      title.color = color;
      grid.color = borderColor;
    }
    chart.update();
  }
}

followTheme();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followTheme);
document.querySelectorAll("section:has(canvas)").forEach(drawGroup);
