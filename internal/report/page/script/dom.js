// Builds elements. Text only ever becomes a text node or the value of an attribute, never markup.

/** Makes an element. An attribute named on… is a listener, style is an object, and null or false is left out. */
export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      Object.assign(element.style, value);
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  show(element, children);
  return element;
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

/** Replaces the children of an element. They may be nested in arrays. */
export function show(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (isPresent(child)) element.append(child);
  }
}

export function percent(share) {
  return `${100 * share}%`;
}

export function joined(items, separator) {
  return items.map((item, index) => (index === 0 ? item : [separator, item]));
}

/** Makes one part of the page, which the navigation links to. */
export function pageSection(id, title, ...children) {
  return h("section", { id }, h("h2", { tabindex: -1, "data-key": id }, title), children);
}

export function hint(...children) {
  return h("p", { class: "hint" }, children);
}

/** Makes a button. Its key finds it again after it is redrawn, so that it keeps the focus. */
export function button(key, text, onclick, attributes) {
  return h("button", { type: "button", class: "control", "data-key": key, onclick, ...attributes }, text);
}

/** Makes a labelled list to choose from. options is a list of {value, text}. */
export function chooser({ key, label, options, chosen, choose }) {
  const items = options.map(({ value, text }) => h("option", { value, selected: value === chosen }, text));
  const select = h("select", { "data-key": key, onchange: () => choose(select.value) }, items);
  return h("label", { class: "chooser" }, h("span", null, label), select);
}

/** Shows the first few items of a list, and folds the others away. */
export function foldedList(className, items, shown) {
  if (items.length <= shown + 1) return h("ul", { class: className }, items);
  const summary = h("summary", null, `${(items.length - shown).toLocaleString("en")} more`);
  const rest = h("details", null, summary, h("ul", { class: className }, items.slice(shown)));
  return [h("ul", { class: className }, items.slice(0, shown)), rest];
}
