// A chart's tooltip as an element of the page. Chart.js's own is cut off at the edge of the canvas.

/** The pixels between a tooltip and its point. */
const OFFSET = 12;

const within = (value, low, high) => Math.max(low, Math.min(value, high));

/** The `external` tooltip of a chart on `canvas`, whose datasets each have a `glyph`. */
export function tooltipFor(canvas) {
  const box = Object.assign(document.createElement("div"), {
    className: "card",
    role: "tooltip",
    hidden: true,
  });
  canvas.after(box);
  return ({ tooltip: { opacity, title, body, dataPoints, caretX, caretY } }) => {
    box.hidden = !opacity;
    if (box.hidden) return;
    const line = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    const rows = dataPoints.map(({ dataset }, index) => {
      const [row, mark] = [line("div", body[index].lines), line("span", dataset.glyph)];
      Object.assign(mark, { className: "mark", style: `color: ${dataset.borderColor}` });
      row.prepend(mark);
      return row;
    });
    box.replaceChildren(line("strong", title), ...rows);

    const { top, width } = canvas.getBoundingClientRect();
    const left = caretX < width / 2 ? caretX + OFFSET : caretX - OFFSET - box.offsetWidth;
    box.style.left = `${within(left, 0, width - box.offsetWidth)}px`;
    box.style.top = `${within(caretY + OFFSET, -top, innerHeight - top - box.offsetHeight)}px`;
  };
}
