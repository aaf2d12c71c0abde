// Building elements. Strings become text nodes, so names from users' files stay text.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

export const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** An attribute whose value is a function is a listener. Empty children are left out. */
export const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS(SVG, tag), attributes, children);

export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** Only for markup that hexsim drew, in which every name is already escaped. */
export function drawing(markup) {
  const parsed = new DOMParser().parseFromString(`<svg xmlns="${SVG}">${markup}</svg>`, "image/svg+xml");
  return document.adoptNode(parsed.documentElement.firstElementChild);
}

/** A counter outside the map. */
export const chit = (face) => svg("svg", { class: "chit", viewBox: "-21 -21 47 43" }, drawing(face));

export const sideStyle = (side) => (side ? { "--side": side.colour, "--side-ink": side.ink } : {});

export const sideTag = (side) => html("span", { class: "side-tag", style: sideStyle(side) }, side.name);

/** A side and the form of a verb that agrees with its name. */
export const sideDoes = (side, one, many) => [sideTag(side), ` ${side.plural ? many : one}`];

export const spaced = (name) => name.replaceAll("-", " ");

export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export const reasonList = (reasons) =>
  reasons?.length
    ? html(
        "ul",
        { class: "reasons" },
        reasons.map((reason) => html("li", {}, reason)),
      )
    : null;

/** A modal panel that Escape, its button or a click outside closes. */
export function openDialog(title, ...content) {
  const close = () => dialog.close();
  const dialog = html(
    "dialog",
    {
      "aria-label": title,
      close: () => dialog.remove(),
      click: (event) => event.target === dialog && event.detail < 2 && close(),
    },
    html("header", {}, html("h2", {}, title), html("button", { click: close }, "Close")),
    html("div", { class: "dialog-body" }, ...content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
