// Finding and updating elements.

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
export function all(root, selector, type) {
  return [...root.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function one(root, selector, type) {
  const [found] = all(root, selector, type);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

/**
 * Make an element's content equal to `html`. Elements stay where they can, so that a handle keeps the focus.
 * @param {Element} element
 * @param {string} html
 */
export function update(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  updateChildren(element, template.content);
}

/**
 * @param {Node} old
 * @param {Node} wanted
 */
function updateChildren(old, wanted) {
  const children = [...wanted.childNodes];
  for (const extra of [...old.childNodes].slice(children.length)) extra.remove();
  children.forEach((child, n) => {
    const present = old.childNodes[n];
    if (!present) {
      old.appendChild(child);
    } else if (present instanceof Element && child instanceof Element && present.tagName === child.tagName) {
      for (const name of present.getAttributeNames()) {
        if (!child.hasAttribute(name)) present.removeAttribute(name);
      }
      for (const { name, value } of child.attributes) {
        if (present.getAttribute(name) !== value) present.setAttribute(name, value);
      }
      updateChildren(present, child);
    } else if (!present.isEqualNode(child)) {
      present.replaceWith(child);
    }
  });
}
