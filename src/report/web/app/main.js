// Starts the report, shows the page that the route names, and takes the keys.
"use strict";

/** @param {string} message Or "", if there is no trouble. */
function showTrouble(message) {
    fill(byId("trouble"), message).hidden = !message;
}

/**
 * A page at file:// is not told of its unhandled rejections, so each promise must end here.
 * @param {Error} error
 */
function fail(error) {
    showTrouble(error.message);
    reportError(error);
}

/** @param {boolean} arriving A link led here, rather than a control on the page. */
async function showRoute(arriving) {
    const {file} = route, index = fileIndex.get(file ?? "");
    const sheet = index === undefined ? undefined : await loadSheet(index);

    if (file !== route.file)
        return;
    showTrouble(file && !sheet ? `This report has no file ${file}.` : "");
    byId("overview").hidden = Boolean(sheet);
    byId("file").hidden = !sheet;
    having(byId("home"), {href: addressOf({target: route.target})});
    fill(byId("title"), sheet && pathName(sheet.name));
    document.title = `${sheet?.name ?? byId("tree").textContent} \u2013 gmpp`;
    if (arriving && (sheet || !document.activeElement?.matches("#overview input")))
        byId(sheet ? "code" : "overview").focus({preventScroll: true});
    if (sheet)
        return showFile(sheet);
    page = undefined;
    if (arriving)
        resetMacroFilter();
    await showOverview();
    if (arriving && route.macros)
        byId("macros").scrollIntoView();
}

/** How many renders have yet to end. */
let rendering = 0;

/** @param {boolean} arriving */
async function render(arriving) {
    document.body.ariaBusy = String(++rendering > 0);
    if (arriving)
        readRoute();
    await showRoute(arriving).catch(fail);
    document.body.ariaBusy = String(--rendering > 0);
}

function switchTheme() {
    const root = document.documentElement;

    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
    localStorage.setItem("gmpp-theme", root.dataset.theme);
}

async function goHome() {
    if (route.file) {
        history.pushState(null, "", addressOf({target: route.target}));
        await render(true);
    }
}

/** @param {string} id */
async function focusFilter(id) {
    await goHome();
    inputById(id).focus();
    inputById(id).select();
}

/** @param {number} step */
function stepTarget(step) {
    const labels = (page?.scene.sheet.targets ?? [...site.targets.keys()]).map(labelOf);
    const target = page ? page.scene.target : chosenTarget();

    switchTarget(stepAmong(page?.scene.view ? labels : ["", ...labels],
                           target === undefined ? "" : labelOf(target), step));
}

/** @type {Record<string, () => void>} */
const KEYS = {
    "f": openFinder,
    "?": openHelp,
    "o": goHome,
    "t": switchTheme,
    "/": () => focusFilter("file-filter"),
    "m": () => focusFilter("macro-filter"),
    "]": () => stepTarget(1),
    "[": () => stepTarget(-1),
};

/**
 * Returns the keys of a file's page.
 * @param {Scene} scene
 * @param {Listing} listing
 * @returns {Record<string, () => void>}
 */
function fileKeys({sheet, other}, {rows, stops}) {
    const labels = sheet.targets.map(labelOf), lines = () => numbersIn([1, rows.length - 1]);
    const rivals = sheet.targets.filter(target => sheet.byTarget.has(target)).map(labelOf);
    /** @param {number} step */
    const stepOther = step =>
        other === undefined ? amend({view: "compare"})
                            : amend({other: stepAmong(rivals, labelOf(other), step), otherWay: ""});

    return {
        ...Object.fromEntries(["", ...labels].map((label, i) => [i, () => switchTarget(label)])),
        "s": () => amend({view: ""}),
        "e": () => amend({view: "expansion"}),
        "c": () => amend({view: "compare"}),
        "}": () => stepOther(1),
        "{": () => stepOther(-1),
        "j": () => stepLine(lines(), 1),
        "k": () => stepLine(lines(), -1),
        "n": () => stepLine(stops, 1),
        "p": () => stepLine(stops, -1),
        "Enter": () => amend({line: String(page?.line || topLine()), why: "line"}),
        "Escape": () => byId("why-close").click(),
    };
}

/** @param {KeyboardEvent} event */
function press(event) {
    const focus = /** @type {HTMLElement} */ (event.target);
    const shortcut = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    const action = (page && fileKeys(page.scene, page.listing)[event.key]) ?? KEYS[event.key];

    if (focus.matches("[type=search]") && event.key === "Escape")
        byId("overview").focus({preventScroll: true});
    if (!action || event.defaultPrevented || shortcut || event.metaKey ||
        focus.closest("dialog[open], [type=search]") ||
        (event.key === "Enter" && focus.matches("a:not(.line), button, select, summary")))
        return;
    event.preventDefault();
    action();
}

async function start() {
    await loadSite();
    byId("outdated").hidden = await load("current", "current.js").catch(() => "") === site.data;
    const trees = new Set(site.configs.map(config => config.tree.split("/").pop() || "/"));
    fill(byId("tree"), briefList([...trees]));
    setUpOverview();
    setUpFile();
    setUpDialogs();
    byId("theme").onclick = switchTheme;
    addEventListener("keydown", press);
    addEventListener("hashchange", () => render(true));
    addEventListener("amended", () => render(false));
    await render(true);
}

start().catch(fail);
document.documentElement.dataset.theme = localStorage.getItem("gmpp-theme") ?? "";
