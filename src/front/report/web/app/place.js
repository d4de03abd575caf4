// Keeps the reader's place: while a listing changes shape, and for each entry of the history.
//
// Rows that are out of sight have only a guessed height, so an offset into a listing means nothing
// once it is rebuilt. A place in one is an *anchor*: a line, and how far below the top it stands.
"use strict";

/** @typedef {{line: number, offset: number, height?: number}} Anchor */
/** @typedef {{anchor: Anchor | undefined, scrolls: number[][], focus: number}} Whereabouts */

/** The name, in sessionStorage, of the history's entry that is on the screen. */
let shownEntry = "";
/** @type {EventTarget | null} What last had the focus. A link loses it as it is followed. */
let lastFocus = null;
/** @type {{path: string, offset: number} | undefined} A call that is about to open or close. */
let heldCall;

/**
 * Returns nothing where storage is refused, as by a server that sandboxes its pages.
 * @param {"localStorage" | "sessionStorage"} kind
 */
function storage(kind) {
    try {
        return window[kind];
    } catch {
        return undefined;
    }
}

/** @param {Element | null | undefined} element In a row. */
function lineOf(element) {
    return Number(element?.closest(".row")?.firstElementChild?.getAttribute("data-line"));
}

/** @param {Element} element In the listing. */
function offsetOf(element) {
    return element.getBoundingClientRect().top - byId("code").getBoundingClientRect().top;
}

/** Returns the first line that is in sight, or 0. */
function topLine() {
    const top = byId("code").getBoundingClientRect().top;
    /** @param {Element} each */
    const reaches = each => each.getBoundingClientRect().bottom > top + 1;
    const block = [...byId("code").children].find(reaches);

    return lineOf([...block?.children ?? []].find(row => reaches(row) && lineOf(row))) || 0;
}

/**
 * Returns the anchor at a line if that is in sight, or else at the first that is.
 * @param {HTMLElement[]} rows
 * @param {number} wanted
 * @returns {Anchor | undefined}
 */
function anchorAmong(rows, wanted) {
    const offset = rows[wanted] ? offsetOf(rows[wanted]) : -1;
    const line = offset >= 0 && offset < byId("code").clientHeight ? wanted : topLine();

    return rows[line] && {line, offset: offsetOf(rows[line]), height: rows[line].offsetHeight};
}

/**
 * The blocks around the line are laid out first, so that none grows afterwards and moves it. A line
 * that was scrolled into, and has become shorter, keeps its end in sight.
 * @param {HTMLElement[]} rows
 * @param {Anchor} anchor
 */
function scrollToAnchor(rows, {line, offset, height = 0}) {
    const row = rows[Math.min(line, rows.length - 1)], block = row?.parentElement;

    if (!block)
        return;
    for (const near of [block.previousElementSibling, block, block.nextElementSibling])
        near?.classList.add("near");
    byId("code").scrollTop +=
        offsetOf(row) -
        (row.offsetHeight < height ? Math.max(offset, 20 - row.offsetHeight) : offset);
}

/** @param {string | null | undefined} path */
function callAt(path) {
    return byId("code").querySelector(`[data-path="${CSS.escape(path ?? "")}"]`);
}

/**
 * Notes where a call stands, so that it stays there however its line wraps after the change.
 * @param {string | null | undefined} path
 * @param {Element | null} element
 */
function holdCall(path, element) {
    heldCall = path && element ? {path, offset: offsetOf(element)} : undefined;
}

function returnToCall() {
    const element = heldCall && callAt(heldCall.path), code = byId("code");

    if (heldCall && element)
        code.scrollTop +=
            offsetOf(element) - Math.max(0, Math.min(heldCall.offset, code.clientHeight - 40));
    heldCall = undefined;
}

/**
 * Brings a line into sight: by a little if it is near, and otherwise to above the middle.
 * @param {HTMLElement[]} rows
 * @param {number} line
 */
function reveal(rows, line) {
    const offset = offsetOf(rows[line]), height = byId("code").clientHeight;

    if (offset < 0 && offset + rows[line].offsetHeight >= 20)
        return;
    if (offset < -60 || offset > height + 40)
        scrollToAnchor(rows, {line, offset: height * 0.4});
    else if (offset < 0 || offset > height - 20)
        rows[line].scrollIntoView({block: "nearest"});
}

function scrollers() {
    return [...document.querySelectorAll("#overview, #target-list, .scroller, #answers")];
}

/** @returns {HTMLElement[]} */
function focusables() {
    const main = byId("file").hidden ? byId("overview") : byId("why");

    return [.../** @type {NodeListOf<HTMLElement>} */ (
        main.querySelectorAll("a, button, input, select"))];
}

/** @param {Anchor | undefined} anchor The listing's, if one is shown. */
function leaveEntry(anchor) {
    const scrolls = scrollers().map(each => [each.scrollLeft, each.scrollTop]);
    const focus = focusables().findIndex(each => each === lastFocus);

    if (shownEntry)
        storage("sessionStorage")?.setItem(shownEntry, JSON.stringify({anchor, scrolls, focus}));
    shownEntry = "";
}

/**
 * Returns where the reader was in the history's present entry; null if it is new.
 * @returns {Whereabouts | null}
 */
function recallEntry() {
    if (!history.state)
        history.replaceState(`gmpp-${Math.random()}`, "");
    return JSON.parse(storage("sessionStorage")?.getItem(history.state) ?? "null");
}

/** @param {Whereabouts | null} before */
function enterEntry(before) {
    if (before) {
        const focus = focusables()[before.focus];
        focus?.closest("details")?.setAttribute("open", "");
        focus?.focus({preventScroll: true});
        scrollers().forEach((each, i) =>
                                each.scrollTo(before.scrolls[i]?.[0], before.scrolls[i]?.[1]));
    }
    shownEntry = history.state;
}
