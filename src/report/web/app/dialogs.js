// The dialogs: one to go to a file or a line, and the help.
"use strict";

const MOST_FOUND = 50;

/** @param {string} id */
function dialogById(id) {
    return /** @type {HTMLDialogElement} */ (byId(id));
}

function listFound() {
    const [, text, line] =
        inputById("finder-text").value.trim().match(/^(.*?)(?::(\d*)[:\d]*)?$/s) ?? [];
    const wanted = text.toLowerCase();
    /** @param {string} name Those whose last part starts with the text come first. */
    const rank = name => name.toLowerCase().split("/").pop()?.startsWith(wanted) ? 0 : 1;
    const names = !text && line && route.file ? [route.file] : [
        ...fileIndex.keys()
    ].filter(name => name.toLowerCase().includes(wanted)).sort((a, b) => rank(a) - rank(b));
    const links = names.slice(0, MOST_FOUND)
                      .map(file => linkTo({file, line, view: route.view}, pathName(file),
                                          line && `:${line}`));

    links[0]?.classList.add("current");
    fill(byId("finder-list"), links,
         links.length === 0 && make("p.quiet", "No file has that name."));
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
