// Filters the list in place. Only the first rows are shown, since thousands are slow to lay out.
const PAGE = 200;
const [search, state, shown] = ["search", "state", "shown"].map((id) => document.getElementById(id));
const rows = [...document.querySelectorAll(".episodes li")].map((row) => ({
  row,
  text: row.querySelector(".name").textContent.toLowerCase(),
}));
let most = PAGE;

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  let count = 0;
  for (const { row, text } of rows) {
    const fits = words.every((word) => text.includes(word)) && row.dataset.state.includes(state.value);
    row.hidden = !fits || ++count > most;
  }
  shown.textContent = count === rows.length ? count : `${count} of ${rows.length}`;
}

search.form.addEventListener("input", filter);
search.form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector(".episodes li:not([hidden]) a")?.click();
});
addEventListener("scroll", () => {
  if (most < rows.length && scrollY + 2 * innerHeight > document.body.scrollHeight) {
    most += PAGE;
    filter();
  }
});
filter();
