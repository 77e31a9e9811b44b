// Making elements. Text from a log only ever goes into text nodes.

const byId = (id) => document.getElementById(id);

/** Spells out the characters that would hide, or turn round, the text beside them. */
const visible = (text) => text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

/** Lets a word that may be wider than its column break between its values, so that it need not break within one. */
function breakable(text) {
  const isLong = /\S{40}/;
  if (!isLong.test(text)) return text;
  return text.split(/(?<=\s)/).flatMap((word) => isLong.test(word) ? word.split(/(?<=[,|])/).flatMap((part) => [part, document.createElement("wbr")]) : word);
}

/** An attribute that is a function handles the event of its name. A child that is false or empty is left out. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean).flatMap((child) => typeof child === "string" ? breakable(visible(child)) : child));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

/** Returns the attributes that make any element act as a button, by mouse and by keyboard. Its list gives it a tab stop. */
function pressable(act) {
  return {
    tabindex: -1, role: "button", click: act,
    keydown: (event) => {
      if (event.target !== event.currentTarget || event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      act();
    },
  };
}

/** Replaces a list's children. The list is one tab stop, at the selected child, which gets the focus if the list had it. */
function redraw(element, children, whenEmpty) {
  const hadFocus = element.contains(document.activeElement) && element !== document.activeElement;
  element.replaceChildren(...(children.length ? children : [html("p", { class: "empty" }, whenEmpty)]));
  const stop = element.querySelector(".selected") ?? element.querySelector("[tabindex]");
  stop?.setAttribute("tabindex", 0);
  if (hadFocus) stop?.focus({ preventScroll: true });
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const inSeconds = (time) => time.toFixed(3).replace(/0$/, "") + " s";
