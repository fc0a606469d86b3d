// The only code that makes elements. It never parses markup, so all text stays text.

const UNSEEN = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Spells out the characters that would hide, or reorder their neighbours. */
function visible(text) {
  const code = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0');
  return String(text).replace(UNSEEN, (character) => `‹U+${code(character)}›`);
}

/** Makes an element, as in h('a.quiet', {href}, 'text'). Null and false are left out. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const part of content.flat(Infinity).filter(isPresent)) {
    if (part instanceof Node) {
      element.append(part);
    } else if (typeof part === 'object') {
      Object.entries(part).filter(([, value]) => isPresent(value))
        .forEach(([name, value]) => setAttribute(element, name, visible(value)));
    } else {
      element.append(visible(part));
    }
  }
  return element;
}

/** Changes an element to look like another, so that hovering, scrolling and open parts last. */
export function patch(old, wanted) {
  const children = [...wanted.childNodes];
  children.forEach((child, i) => {
    const present = old.childNodes[i];
    if (!present) {
      old.append(child);
    } else if (present.nodeName !== child.nodeName) {
      present.replaceWith(child);
    } else if (child instanceof Text) {
      if (present.data !== child.data) present.data = child.data;
    } else if (!present.isEqualNode(child)) {
      copyAttributes(present, child);
      patch(present, child);
    }
  });
  [...old.childNodes].slice(children.length).forEach((extra) => extra.remove());
}

function copyAttributes(old, wanted) {
  old.getAttributeNames().filter((name) => name !== 'open' && !wanted.hasAttribute(name))
    .forEach((name) => old.removeAttribute(name));
  wanted.getAttributeNames().forEach((name) => setAttribute(old, name, wanted.getAttribute(name)));
}

function setAttribute(element, name, value) {
  if (name === 'style') {
    element.style.cssText = value; // The Content-Security-Policy forbids the attribute itself.
  } else {
    element.setAttribute(name, value);
  }
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
