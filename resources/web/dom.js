// Making elements. A string that is added as a child is always shown as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} className @param {(Node | string)[]} children */
function box(className, ...children) {
  return make("div", { className }, ...children);
}

/** @param {string} title @param {string} className @param {(Node | string)[]} children */
function card(title, className, ...children) {
  const heading = make("h2", {}, title);
  return make("section", { className: `card ${className}` }, heading, ...children);
}

/** @param {string} text @param {() => void} onclick */
function button(text, onclick, className = "") {
  return make("button", { type: "button", className, onclick }, text);
}

/** Only for the HTML that explorer/markup.py has written. @param {string} html */
function prose(html, className = "") {
  return make("div", { className: `prose ${className}`, innerHTML: html });
}

/**
 * A few alternatives side by side.
 * @param {string} title @param {string[]} labels @param {(place: number) => void} choose
 */
function choices(title, labels, choose) {
  const buttons = labels.map((label, place) => button(label, () => choose(place)));
  const element = make(
    "div",
    { className: "choices", role: "group", ariaLabel: title },
    ...buttons,
  );
  /** @param {number | null} chosen */
  const show = (chosen) => {
    for (const [at, one] of buttons.entries()) one.ariaPressed = `${at === chosen}`;
  };
  return { element, buttons, show };
}

/** A word on a wash of colour. @param {string} text @param {number} share From -1 to 1.
 * @param {string[]} colours For a share below 0, and above. */
function tinted(text, share, colours) {
  const span = make("span", {}, text);
  const percent = Math.round(45 * Math.min(1, Math.abs(share)));
  span.style.background = `color-mix(in srgb, ${colours[+(share > 0)]} ${percent}%, white)`;
  return span;
}

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
