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

/** Returns what the route names and the report lacks, as a message; or "". */
function routeTrouble() {
    const {file, target, other, left, right, config} = route;
    const lacks = site.narrowing.length > 0
                      ? `This report, of only ${site.narrowing.join(" ")}, has no`
                      : "This report has no";
    const label = [target, other, ...[left, right].filter(key => !configIn(key ?? ""))].find(
        each => each && !targetIndex.has(each));
    const name = [config, ...[left, right].map(key => configIn(key ?? ""))].find(
        each => each && !configIndex.has(each));

    return file && !fileIndex.has(shortPath(file)) ? `${lacks} file ${file}.`
           : label ? `${lacks} target ${label}.`
           : name ? `${lacks} configuration ${name}.`
                  : "";
}

/** @param {boolean} arriving A link or the history led here, rather than a control on the page. */
async function showRoute(arriving) {
    const {file} = route, index = fileIndex.get(shortPath(file ?? "")),
          before = arriving ? recallEntry() : null;
    const sheet = index === undefined ? undefined : await loadSheet(index);

    if (file !== route.file)
        return;
    showTrouble(routeTrouble());
    byId("overview").hidden = Boolean(sheet);
    byId("file").hidden = !sheet;
    having(byId("home"), {href: addressOf({target: route.target})});
    fill(byId("title"), sheet && pathName(sheet.name));
    document.title = `${sheet?.name ?? byId("tree").textContent} \u2013 gmpp`;
    if (arriving && (sheet || !document.activeElement?.matches("#overview input")))
        byId(sheet ? "code" : "overview").focus({preventScroll: true});
    if (sheet) {
        showFile(sheet, before?.anchor);
    } else {
        page = undefined;
        await showOverview();
    }
    // What had the focus may have been replaced or hidden.
    if (document.activeElement === document.body || !document.activeElement?.checkVisibility())
        byId(sheet ? "code" : "overview").focus({preventScroll: true});
    if (arriving && !sheet)
        byId("overview").scrollTop = sectionAsked()?.offsetTop ?? 0;
    if (arriving)
        enterEntry(before);
}

function leavePage() {
    leaveEntry(page && anchorAmong(page.listing.rows, page.line));
}

/** How many changes of the page have yet to end. */
let changing = 0;

/** @param {() => Promise<void>} change */
async function whileBusy(change) {
    document.body.ariaBusy = String(++changing > 0);
    await change().catch(fail);
    document.body.ariaBusy = String(--changing > 0);
}

/** @param {boolean} arriving */
function render(arriving) {
    if (arriving) {
        leavePage();
        readRoute();
    }
    return whileBusy(() => showRoute(arriving));
}

function switchTheme() {
    const root = document.documentElement;

    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
    storage("localStorage")?.setItem("gmpp-theme", root.dataset.theme);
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
function fileKeys({sheet, target, other}, {rows, stops}) {
    const labels = stripesOf(sheet).map(([first]) => labelOf(first));
    const lines = () => numbersIn([1, rows.length - 1]);
    const rivals = rivalsOf(sheet, target ?? -1).map(labelOf);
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
        "x": openNext,
        "u": () => closeCall(),
        "Enter": () => amend({line: String(page?.line || topLine()), why: "line"}),
        "Escape": () => byId("why-close").click(),
    };
}

/**
 * Gives the keys back to the page, and turns a filter off.
 * @param {KeyboardEvent} event
 */
function leaveField(event) {
    event.preventDefault();
    if (event.target instanceof HTMLInputElement) {
        event.target.value = "";
        event.target.dispatchEvent(new Event("input"));
    }
    byId(page ? "code" : "overview").focus({preventScroll: true});
}

/** @param {KeyboardEvent} event */
function press(event) {
    const focus = /** @type {HTMLElement} */ (event.target);
    const shortcut = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    const action = (page && fileKeys(page.scene, page.listing)[event.key]) ?? KEYS[event.key];

    if (focus.closest("dialog[open]"))
        return;
    if (focus.matches("[type=search], select"))
        return event.key === "Escape" ? leaveField(event) : undefined;
    if (event.key === "a" && (event.ctrlKey || event.metaKey))
        return selectAll(event, focus);
    if (!action || event.defaultPrevented || shortcut || event.metaKey ||
        (event.key === "Enter" && focus.matches("a:not(.line), button, summary")))
        return;
    event.preventDefault();
    action();
}

async function start() {
    site = await loadAfresh("overview");
    indexNames();
    byId("outdated").hidden = await loadAfresh("current").catch(() => "") === site.data;
    const trees = new Set(site.configs.map(config => config.tree.split("/").pop() || "/"));
    fill(byId("tree"), briefList([...trees]));
    fill(byId("scope"), scopeTags());
    setUpOverview();
    setUpFile();
    setUpDialogs();
    byId("theme").onclick = switchTheme;
    addEventListener("keydown", press);
    addEventListener("focusin", event => lastFocus = event.target);
    history.scrollRestoration = "manual";
    addEventListener("popstate", () => render(true));
    addEventListener("pagehide", leavePage);
    addEventListener("pageshow", () => shownEntry = history.state);
    addEventListener("amended", () => render(false));
    await render(true);
}

start().catch(fail);
document.documentElement.dataset.theme = storage("localStorage")?.getItem("gmpp-theme") ?? "";
