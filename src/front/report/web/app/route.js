// What is on the screen is all in the address, after the #, so that any view can be linked to.
"use strict";

/**
 * @typedef {object} Route
 * @property {string} [file] Without it, the overview.
 * @property {string} [line]
 * @property {string} [target] A label. Without it, all targets.
 * @property {string} [way] Which of the target's ways of reading the file, from 1.
 * @property {string} [live] Without that, a line that the way should compile.
 * @property {string} [text] Which of the file's texts, from 1, if no target decides that.
 * @property {string} [view] "expansion" or "compare".
 * @property {string} [other] The target to compare with.
 * @property {string} [otherWay]
 * @property {string} [written] Compare the code as written, not expanded.
 * @property {string} [why] Explain the line: "line", or the name of the macro that was clicked.
 * @property {string} [open] The calls that are open, in the order of their opening.
 * @property {string} [files] The file table's filter.
 * @property {string} [sort] Its order: a column, after a "-" for the reverse.
 * @property {string} [config] The configuration that it counts for. Without it, all.
 * @property {string} [uses] The macro whose uses are listed.
 * @property {string} [macros] The macro table's filter.
 * @property {string} [differ] "1" for only the macros that differ, "0" for all.
 * @property {string} [left] With right, the macro table's two columns: a label, or "CONFIG:*".
 * @property {string} [right]
 * @property {string} [more] How many times more of its rows were asked for.
 */

/** @type {Route} */
let route = {};

function readRoute() {
    route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} wanted */
function addressOf(wanted) {
    const query = new URLSearchParams(Object.entries(wanted).filter(([, value]) => value));
    return `#${query}`.replaceAll("%2F", "/").replaceAll("%3A", ":").replaceAll("%2C", ",");
}

/**
 * Changes the route within a page, which adds nothing to the history.
 * @param {Route} changes
 */
function amend(changes) {
    route = {...route, ...changes};
    dispatchEvent(new Event("amended"));
    history.replaceState(history.state, "", addressOf(route));
}

/**
 * Returns a link that keeps the target and, to a file, the view.
 * @param {Route} wanted
 * @param {...(Child | Child[])} children
 */
function linkTo(wanted, ...children) {
    const {target, view, other, written} = route;
    const kept = wanted.file ? {target, view, other, written} : {target};

    return having(make("a", ...children), {href: addressOf({...kept, ...wanted})});
}

/**
 * Returns a place, as a link if the report has its file. A generated file may have a text for each
 * configuration, so the link is for one of the targets whose place it is, and for a reading
 * that compiles it.
 * @param {Place} place
 * @param {number[]} holders
 */
function placeLink([file, line], holders) {
    const text = line ? `${file}:${line}` : file, chosen = chosenTarget();
    const entry = site.files[fileIndex.get(file) ?? -1];
    const needsHolder =
        chosen === undefined ? route.view || entry?.[1].length > 1 : !holders.includes(chosen);
    const target = needsHolder && holders.length > 0 ? labelOf(holders[0]) : route.target;

    return make("span.place",
                line && entry ? linkTo({file, line: String(line), live: String(line), target}, text)
                              : text);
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
