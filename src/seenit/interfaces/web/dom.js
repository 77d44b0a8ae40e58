// The one place where elements are made. Strings become text nodes, so nothing that was heard or seen is ever markup.

const SVG_TAGS = new Set(["svg", "path", "foreignObject"]);

const flat = (children) => children.flat(Infinity).filter(Boolean);

/** h("a.quiet", { href, onclick, style: { "--hue": 40 } }, "text", child). Falsy children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else element.setAttribute(name, value);
  }
  element.append(...flat(children));
  return element;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...flat(children));
  return parent;
}

/** Like `fill`, but children that are there already are not touched, so they keep the focus. */
export function arrange(parent, ...children) {
  const wanted = new Set(flat(children));
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
  return parent;
}

/** A function that fills `parent` only when its data has changed, which spares the focus while polling. */
export function redrawing(parent, draw) {
  let drawn;
  return (data) => {
    const state = JSON.stringify(data);
    if (state !== drawn) keepingFocus(() => fill(parent, draw(data)));
    drawn = state;
  };
}

/** Redraw, and give the focus back to the element with the same id. True if there is one. */
export function keepingFocus(redraw) {
  const id = document.activeElement?.id;
  redraw();
  const again = id && document.getElementById(id);
  if (again) again.focus({ preventScroll: true });
  return Boolean(again);
}
