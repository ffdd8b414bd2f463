// Says so where a table has more columns than fit. A phone shows no scroll bar.

for (const card of document.querySelectorAll(".scroll")) {
  const hint = Object.assign(document.createElement("p"), { className: "more note" });
  card.before(hint);
  const update = () => {
    const edge = card.getBoundingClientRect().right + 1;
    const cut = [...card.querySelectorAll("thead th")].filter(
      (th) => th.getBoundingClientRect().right > edge,
    );
    hint.hidden = card.scrollWidth <= card.clientWidth;
    const columns = `${cut.length} more column${cut.length === 1 ? "" : "s"}`;
    hint.textContent = cut.length ? `Scroll for ${columns} →` : "← Scroll back for the first columns";
  };
  card.addEventListener("scroll", update);
  new ResizeObserver(update).observe(card);
}
