// The dialogs: one to go to a file or a line, and the help.
"use strict";

const MOST_FOUND = 50;

/** @param {string} id */
function dialogById(id) {
    return /** @type {HTMLDialogElement} */ (byId(id));
}

/**
 * Returns the files that fit a text: that very file, then the longest that it ends in, then those
 * whose last part starts so.
 * @param {string} text
 */
function filesFitting(text) {
    const path = shortPath(text), start = path.toLowerCase();
    /** @param {string} name */
    const rank = name => `/${path}`.endsWith(`/${name}`)                          ? -name.length
                         : name.toLowerCase().split("/").pop()?.startsWith(start) ? 1
                                                                                  : 2;

    return [...fileIndex.keys()].filter(pathTest(text)).sort((a, b) => rank(a) - rank(b));
}

/**
 * A compiler's message may have words before its place, and has more after it. If no file has a
 * path's folders, its last part is enough.
 */
function listFound() {
    const [, text, line] =
        inputById("finder-text").value.trim().match(/^(.*?)(?::(\d+).*|:(?:\s.*)?)?$/s) ?? [];
    const names = !text && line && route.file ? [route.file] : [
        text, text.replace(/.*\s/s, ""), text.replace(/.*\//s, "/")
    ].map(filesFitting).find(found => found.length > 0) ?? [];
    const links = names.slice(0, MOST_FOUND)
                      .map(file => linkTo({file, line}, pathName(file), line && `:${line}`));

    links[0]?.classList.add("current");
    fill(byId("finder-list"), links).scrollTop = 0;
    fill(byId("finder-count"),
         names.length === 0
             ? "No file has that name. System headers have no pages."
             : names.length > MOST_FOUND &&
                   `The first ${MOST_FOUND} of ${
                       counted(names.length, "file")}. Type more to find the others.`);
}

/** @param {KeyboardEvent} event */
function pressInFinder(event) {
    const current =
        /** @type {HTMLElement | null} */ (byId("finder-list").querySelector(".current"));
    const next = event.key === "ArrowDown" ? current?.nextElementSibling
                 : event.key === "ArrowUp" ? current?.previousElementSibling
                                           : undefined;

    if (event.key === "Enter") {
        event.preventDefault();
        current?.click();
    } else if (next) {
        event.preventDefault();
        current?.classList.remove("current");
        next.classList.add("current");
        next.scrollIntoView({block: "nearest"});
    }
}

function openFinder() {
    inputById("finder-text").value = "";
    listFound();
    dialogById("finder").showModal();
}

function openHelp() {
    dialogById("help").showModal();
}

function setUpDialogs() {
    byId("find").onclick = openFinder;
    byId("ask").onclick = openHelp;
    byId("finder-text").oninput = listFound;
    byId("finder-text").onkeydown = pressInFinder;
    for (const dialog of document.querySelectorAll("dialog")) {
        dialog.onclick = event => {
            const {left, right, top, bottom} = dialog.getBoundingClientRect(), {x, y} = event;
            if (/** @type {Element} */ (event.target).closest("a") || x < left || x > right ||
                y < top || y > bottom)
                dialog.close();
        };
    }
}
