// Quarto's section headings are links with no address, which a keyboard skips.
for (const heading of document.querySelectorAll(
  "#quarto-sidebar .sidebar-item-text[data-bs-toggle]",
)) {
  heading.tabIndex = 0;
  heading.setAttribute("role", "button");
  heading.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    heading.click();
  });
}
