// Makes elements. Users' text only ever becomes text nodes and attribute values, never markup.
"use strict";

/** @typedef {Node | string | false | null | undefined} Child */
/**
 * @typedef {string[]} Line Pieces of text, each led by a digit: an enum paint of render/paint.h.
 */

const PAINTS = ["", "comment", "directive", "literal", "number", "keyword"];
/** Characters that would not be seen, or would reorder the text around them. */
const UNSEEN = /([\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff])/;
const WORD = /([\w$\u00aa-\u1fff\u3040-\ud7ff]+)/;

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function inputById(id) {
    return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {HTMLElement} parent
 * @param {string} text
 */
function addText(parent, text) {
    text.split(UNSEEN).forEach((part, i) => {
        if (i % 2 === 0)
            return part && parent.append(part);
        const mark = make("span.unseen");
        mark.dataset.code = part.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
        mark.append(part);
        parent.append(mark);
    });
}

/**
 * @param {string} shape A tag and its classes, as in "span.quiet".
 * @param {...(Child | Child[])} children
 */
function make(shape, ...children) {
    const [tag, ...classes] = shape.split(".");
    const element = document.createElement(tag);

    if (classes.length > 0)
        element.className = classes.join(" ");
    return children.length > 0 ? fill(element, ...children) : element;
}

/**
 * Replaces an element's children.
 * @param {HTMLElement} element
 * @param {...(Child | Child[])} children
 */
function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat()) {
        if (typeof child === "string")
            addText(element, child);
        else if (child)
            element.append(child);
    }
    return element;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string | number | boolean>} attributes
 */
function having(element, attributes) {
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, String(value));
    return element;
}

/**
 * Appends code in its colours.
 * @param {HTMLElement} parent
 * @param {Line} line
 * @param {Set<string>} [macros] The names to mark as macros.
 */
function addCode(parent, line, macros) {
    for (const piece of line) {
        const paint = PAINTS[Number(piece[0])], text = piece.slice(1);
        const holder = paint ? parent.appendChild(make(`span.${paint}`)) : parent;
        if (macros && (!paint || paint === "keyword"))
            text.split(WORD).forEach(word => macros.has(word)
                                                 ? holder.append(make("span.macro", word))
                                                 : addText(holder, word));
        else
            addText(holder, text);
    }
    return parent;
}

/** @param {Line} line */
function plainText(line) {
    return line.map(piece => piece.slice(1)).join("");
}

/**
 * Returns the part of a line between two offsets, in its colours.
 * @param {Line} line
 * @param {number} start
 * @param {number} end
 */
function sliceLine(line, start, end) {
    let at = 0;

    return line.flatMap(piece => {
        const part = piece.slice(1 + Math.max(start - at, 0), 1 + Math.max(end - at, 0));
        at += piece.length - 1;
        return part ? [piece[0] + part] : [];
    });
}

/** @param {Line[]} lines */
function joinLines(lines) {
    return lines.flatMap((line, i) => i > 0 ? ["0\n", ...line] : line);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} names */
function briefList(names) {
    return names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more`
                            : names.join(", ");
}

/** @param {string} path */
function pathName(path, lastPart = /[^/]*$/) {
    const cut = path.search(lastPart);
    return make("span.path", make("span.quiet", path.slice(0, cut)), make("span", path.slice(cut)));
}

/** @param {string} value */
function option(value, text = value) {
    return having(make("option", text), {value});
}

/**
 * @param {string} id
 * @param {string} label
 * @param {HTMLElement[]} options
 * @param {string} value
 * @param {(value: string) => void} choose
 */
function menu(id, label, options, value, choose) {
    const select = /** @type {HTMLSelectElement} */ (make("select", options));

    select.value = value;
    select.onchange = () => choose(select.value);
    return having(select, {id, "aria-label": label});
}

/**
 * Returns a table's row that only says something.
 * @param {string} text
 */
function messageRow(text) {
    return make("tr.message", having(make("td.quiet", text), {colspan: 99}));
}
