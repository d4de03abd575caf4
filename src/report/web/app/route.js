// What is on the screen is all in the address, after the #, so that any view can be linked to.
"use strict";

/**
 * @typedef {object} Route
 * @property {string} [file] Without it, the overview.
 * @property {string} [line]
 * @property {string} [target] A label. Without it, all targets.
 * @property {string} [way] Which of the target's ways of reading the file, from 1.
 * @property {string} [text] Which of the file's texts, from 1, if no target decides that.
 * @property {string} [view] "expansion" or "compare".
 * @property {string} [other] The target to compare with.
 * @property {string} [otherWay]
 * @property {string} [written] Compare the code as written, not expanded.
 * @property {string} [why] Explain the line: "line", or the name of the macro that was clicked.
 * @property {string} [macros] The macro table's filter.
 */

/** @type {Route} */
let route = {};

function readRoute() {
    route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} wanted */
function addressOf(wanted) {
    const query = new URLSearchParams(Object.entries(wanted).filter(([, value]) => value));
    return `#${query}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

/**
 * Changes the route within a page, which adds nothing to the history.
 * @param {Route} changes
 */
function amend(changes) {
    route = {...route, ...changes};
    dispatchEvent(new Event("amended"));
    history.replaceState(null, "", addressOf(route));
}

/**
 * @param {Route} wanted
 * @param {...(Child | Child[])} children
 */
function linkTo(wanted, ...children) {
    return having(make("a", ...children), {href: addressOf({target: route.target, ...wanted})});
}

/**
 * Returns a place, as a link if the report has its file.
 * @param {Place} place
 */
function placeLink([name, line]) {
    const text = line ? `${name}:${line}` : name;
    const link = line && fileIndex.has(name) && linkTo({file: name, line: String(line)}, text);

    return make("span.place", link || text);
}

/** Returns the route's target, if the report has it. */
function chosenTarget() {
    return targetIndex.get(route.target ?? "");
}

/**
 * Returns the label that is some steps on in a ring of targets.
 * @param {string[]} labels
 * @param {string | undefined} label
 * @param {number} step
 */
function stepAmong(labels, label, step) {
    return labels.at((Math.max(labels.indexOf(label ?? ""), 0) + step) % labels.length);
}
