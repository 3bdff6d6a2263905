/** The page's filters and its dialog. It writes only `textContent`. */
export const SCRIPT = `
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filters = all("nav select");
function filter() {
  for (const row of all(".row[data-model]")) {
    row.hidden = filters.some(({ name, value }) => value !== "" && (row.dataset[name] ?? value) !== value);
  }
  for (const panel of all(".panel")) panel.hidden = !panel.querySelector(".row[data-model]:not([hidden])");
  document.querySelector("#nothing").hidden = all(".panel:not([hidden])").length > 0;
}
for (const select of filters) Object.assign(select, { hidden: false, onchange: filter });
addEventListener("pageshow", filter);

const dialog = document.querySelector("dialog");
const element = (name, textContent, className) => Object.assign(document.createElement(name), { textContent, className });
let details;
addEventListener("click", ({ target }) => {
  if (target === dialog) dialog.close();
  const button = target.closest("main button");
  if (!button) return;
  details ??= JSON.parse(document.querySelector("#details").textContent);
  const [title, fields] = details[button.value];
  dialog.querySelector("h2").textContent = title;
  const pairs = Object.entries(fields).flatMap(([name, text]) => [element("dt", name, name), element("dd", text, name)]);
  dialog.querySelector("dl").replaceChildren(...pairs);
  dialog.classList.toggle("grid", button.closest(".row").dataset.language === "Befunge-98");
  dialog.showModal();
});

// A row of squares is one stop for Tab, and the arrows move within it.
for (const row of all(".squares")) {
  const squares = all("button", row);
  for (const square of squares.slice(1)) square.tabIndex = -1;
  row.onkeydown = ({ key, target }) => squares[squares.indexOf(target) + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus();
}
`;
