// Unpacking the page's data, and showing it.

/** @returns {Promise<RunPage | Lesson>} */
function unpack() {
  const text = atob(document.getElementById("data")?.textContent ?? "");
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

/** @param {RunPage} page */
function runPage(page) {
  const view = new RunView(page, page.families[0], [
    "map",
    "curves",
    "weights",
    "step",
    "sentence",
  ]);
  view.show(view.frameAt(page.start));
  const [verdict, ...details] = page.report;
  const lines = details.map((text) => make(text.startsWith(" ") ? "pre" : "p", {}, text));
  const report = verdict
    ? make("details", { className: "card" }, make("summary", {}, verdict), ...lines)
    : "";
  return box("whole", make("h1", {}, page.title), report, view.element);
}

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
Promise.resolve()
  .then(unpack)
  .then((page) => main.append("pages" in page ? new LessonView(page).element : runPage(page)))
  .catch((error) => main.append(`This page needs a newer browser. ${error}`));
