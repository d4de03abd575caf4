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

/** @param {ClipboardEvent} event */
function copyCode(event) {
    const selection = getSelection(), code = byId("code");

    if (!selection || selection.isCollapsed || !code.contains(selection.anchorNode))
        return;
    // Firefox cuts a selection into several ranges, around what cannot be selected.
    const range = selection.getRangeAt(0).cloneRange();
    const last = selection.getRangeAt(selection.rangeCount - 1);
    range.setEnd(last.endContainer, last.endOffset);
    const column = selection.anchorNode === code ? Number(code.dataset.column ?? 0)
                                                 : columnOf(selection.anchorNode);
    event.clipboardData?.setData("text/plain", textInColumn(range, column));
    event.preventDefault();
}

function setUpCopying() {
    const code = byId("code");

    code.onmousedown = event => {
        if (!event.shiftKey && event.button === 0 && event.target !== code)
            code.dataset.column = String(columnOf(/** @type {Node} */ (event.target)));
    };
    code.onkeydown = event => {
        if (event.key === "a" && (event.ctrlKey || event.metaKey)) {
            event.preventDefault();
            getSelection()?.selectAllChildren(code);
        }
    };
    document.addEventListener("copy", copyCode);
}
