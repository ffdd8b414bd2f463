// Shows the profiles against the enemy that a section's menu names.

for (const menu of document.querySelectorAll(".profiles select")) {
  const views = menu.closest("section").querySelectorAll(".view");
  menu.addEventListener("change", () => {
    for (const [index, view] of views.entries()) view.hidden = index !== menu.selectedIndex;
  });
}
