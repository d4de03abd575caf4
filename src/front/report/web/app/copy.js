// Selects and copies within one column of the listing. Left to itself, a browser would take both
// columns of each row, and drop the blank lines.
"use strict";

/**
 * A row's children are its number, the gutter, and the columns.
 * @param {Node | null} node
 */
function columnOf(node) {
    const cell = (node instanceof Element ? node : node?.parentElement)?.closest(".row > code");
    return cell?.previousElementSibling?.matches("code") ? 1 : 0;
}

/**
 * Returns the text that a range has in a column. A row that has no line on that side gives none.
 * @param {Range} range
 * @param {number} column
 */
function textInColumn(range, column) {
    const lines = [];

    for (const block of [...byId("code").children].filter(each => range.intersectsNode(each))) {
        for (const row of [...block.children].filter(each => range.intersectsNode(each))) {
            const cell = row.children[2 + column] ?? row.children[2], part = new Range();
            part.selectNodeContents(cell);
            if (part.compareBoundaryPoints(Range.START_TO_START, range) < 0)
                part.setStart(range.startContainer, range.startOffset);
            if (part.compareBoundaryPoints(Range.END_TO_END, range) > 0)
                part.setEnd(range.endContainer, range.endOffset);
            if (!cell.matches(".padding"))
                lines.push(part.toString());
        }
    }
    return lines.join("\n");
}

/**
 * The last click on code. It may have moved the text, so a second click undoes it and selects the
 * word that it was on.
 * @type {{cell: Element, offset: number, before: Route} | undefined}
 */
let firstClick;

/** @param {Element} clicked */
function noteClick(clicked) {
    const cell = clicked.closest(".row > code"), caret = getSelection(), lead = new Range();

    if (!cell || !caret?.anchorNode || !caret.isCollapsed || !cell.contains(caret.anchorNode))
        return;
    lead.setStart(cell, 0);
    lead.setEnd(caret.anchorNode, caret.anchorOffset);
    firstClick = {cell, offset: lead.toString().length, before: {why: route.why, open: route.open}};
}

/**
 * Returns the text node and the offset in it that come after some of a cell's text.
 * @param {Element} cell
 * @param {number} offset
 * @returns {[Node, number]}
 */
function pointIn(cell, offset) {
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);

    for (let node; (node = walker.nextNode()); offset -= node.nodeValue?.length ?? 0)
        if (offset <= (node.nodeValue?.length ?? 0))
            return [node, offset];
    return [cell, 0];
}

/** @param {MouseEvent} event A press or a click, wherever that now lands. */
function takeSecondClick(event) {
    if (event.type === "mousedown" && event.detail !== 2)
        firstClick = undefined;
    // Firefox gives a release no count if the element that was pressed has gone.
    if (!firstClick || (event.type === "click" && event.detail !== 2))
        return;
    const {cell, offset, before} = firstClick, text = cell.textContent ?? "";
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "mousedown")
        return amend(before);
    const head = text.slice(0, offset).split(WORD), tail = text.slice(offset).split(WORD);
    const start = offset - (head.at(-1) ? 0 : head.at(-2)?.length ?? 0);
    getSelection()?.setBaseAndExtent(
        ...pointIn(cell, start), ...pointIn(cell, offset + (tail[0] ? 0 : tail[1]?.length ?? 0)));
}

/**
 * Selects the open list, the panel or the code, where a browser would take the whole page.
 * @param {KeyboardEvent} event
 * @param {Element} focus
 */
function selectAll(event, focus) {
    const part = focus.closest(".names[open]")?.lastElementChild ??
                 (page && byId(focus.closest("#why") ? "answers" : "code"));

    if (part) {
        event.preventDefault();
        getSelection()?.selectAllChildren(part);
    }
}

/** @param {ClipboardEvent} event */
function copyCode(event) {
    const selection = getSelection(), code = byId("code");

    if (!selection || selection.isCollapsed || !code.contains(selection.anchorNode))
        return;
    // Firefox cuts a selection into several ranges, around what cannot be selected.
    const range = selection.getRangeAt(0).cloneRange();
    const last = selection.getRangeAt(selection.rangeCount - 1);
    range.setEnd(last.endContainer, last.endOffset);
    event.clipboardData?.setData("text/plain", textInColumn(range, Number(code.dataset.column)));
    event.preventDefault();
}

function setUpCopying() {
    const code = byId("code");

    code.onmousedown = event => {
        const column = String(columnOf(/** @type {Node} */ (event.target)));
        if (event.shiftKey || event.button !== 0 || event.target === code ||
            column === code.dataset.column)
            return;
        // A press inside the old selection would drag it, and start no new one.
        getSelection()?.removeAllRanges();
        code.dataset.column = column;
    };
    for (const type of /** @type {const} */ (["mousedown", "mouseup", "click"]))
        addEventListener(type, takeSecondClick, {capture: true});
    document.addEventListener("copy", copyCode);
}
