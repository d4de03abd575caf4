// A file's page: turns the route into a scene, shows that, and takes the clicks in it.
"use strict";

/** @type {{scene: Scene, listing: Listing, built: string, line: number} | undefined} */
let page;
/** @type {Sheet | undefined} */
let lastSheet;

/**
 * @param {Sheet} sheet
 * @returns {Scene}
 */
function sceneOf(sheet) {
    const wanted = chosenTarget(), paired = route.view === "expansion" || route.view === "compare";
    const target = wanted !== undefined && sheet.targets.includes(wanted) ? wanted
                   : paired ? sheet.targets.find(each => sheet.byTarget.has(each))
                            : undefined;
    const ways = target === undefined ? [] : sheet.waysOf(target);
    const way = ways[Number(route.way) - 1] ??
                (paired || ways.length === 1 ? ways.find(each => sheet.suitsRoute(each)) ?? ways[0]
                                             : undefined);
    const text = Number(route.text) - 1;
    /** @type {Scene} */
    const scene = {
        sheet,
        target,
        way,
        view: paired && way ? route.view ?? "" : "",
        version: (way ?? ways[0])?.version ?? (sheet.versions[text] ? text : 0),
        readings: way                    ? [way]
                  : target === undefined ? sheet.readings
                                         : ways,
        doubtful: target === undefined ? sheet.stale.size > 0 : sheet.stale.has(target),
        other: undefined,
        otherWay: undefined,
        differing: [],
        written: Boolean(route.written),
    };
    if (scene.view === "compare" && target !== undefined)
        chooseSides(scene, target);
    return scene;
}

/** @param {Scene} scene */
function listingOf(scene) {
    const {sheet, view, version, way, other, otherWay, written} = scene, code = byId("code");
    const built = JSON.stringify([
        version, view, view && way?.outcome.id, other, otherWay?.version, otherWay?.outcome.id,
        written
    ]);

    if (page?.scene.sheet === sheet && page.built === built)
        return {listing: page.listing, built};
    const count = stripesOf(sheet).length, {style} = having(byId("listing"), {"data-view": view});
    style.setProperty("--stripes", String(count));
    style.setProperty("--stripe", `${count <= MOST_BUTTONS ? 11 : Math.min(6, 110 / count)}px`);
    style.setProperty("--gap", count <= 18 ? "2px" : "0px");
    style.setProperty("--digits", String(String(sheet.versions[version]?.length ?? 0).length));
    fill(code).dataset.column = "0";
    const listing = sheet.versions.length > 0 ? buildRows(code, scene)
                                              : {rows: [], stops: [], columns: [], opened: []};
    return {listing, built};
}

/** @param {number} index */
async function readSheet(index) {
    const [data, units] = await Promise.all([load(`file-${index}`), load("units")]);

    return new Sheet(site.files[index][0], data, units);
}

/** @param {number} index */
async function loadSheet(index) {
    if (lastSheet?.name !== site.files[index][0])
        lastSheet = await readSheet(index);
    return lastSheet;
}

/**
 * @param {Sheet} sheet
 * @param {Anchor} [recalled] Where the reader was, if the history leads back here.
 */
function showFile(sheet, recalled) {
    const line = Number(route.line), before = page?.scene.sheet === sheet ? page : undefined;
    const anchor = recalled ?? (before && anchorAmong(before.listing.rows, line));
    const scene = sceneOf(sheet), wasOpen = !byId("why").hidden;
    const {listing, built} = listingOf(scene), row = listing.rows[line];

    page = {scene, listing, built, line: row ? line : 0};
    if (listing.rows.length > 0 && scene.view !== "compare") {
        dimRows(listing, scene);
        showOpenings(scene, listing);
    }
    showControls(scene, listing);
    byId("code").querySelector(".current")?.classList.remove("current");
    row?.classList.add("current");
    byId("why").hidden = !row || !route.why;
    if (row && route.why)
        showWhy(scene, line);
    scrollToAnchor(listing.rows, anchor ?? {line: 1, offset: 0});
    if (row && !recalled && (before?.line !== line || (route.why && !wasOpen)))
        reveal(listing.rows, line);
    returnToCall();
}

/**
 * Moves to the next or the previous of some lines, from the current one or the first in sight.
 * @param {number[]} lines In order.
 * @param {number} step
 */
function stepLine(lines, step) {
    const from = page?.line || topLine() - step;
    const line = step > 0 ? lines.find(each => each > from) : lines.findLast(each => each < from);

    if (line)
        amend({line: String(line), why: route.why && "line"});
}

/** @param {MouseEvent} event */
function clickCode(event) {
    const clicked = /** @type {HTMLElement} */ (event.target), line = lineOf(clicked);
    const macro = clicked.closest(".macro"), isSelecting = !getSelection()?.isCollapsed;

    if (!page || !line || event.ctrlKey || event.metaKey || event.shiftKey)
        return;
    noteClick(clicked);
    if (clicked.matches(".line")) {
        event.preventDefault();
        amend({line: String(line), why: route.why && "line"});
    } else if (clicked.matches(".fold")) {
        closeCall(clicked.parentElement?.dataset.path);
        byId("code").focus({preventScroll: true});
    } else if (macro && !isSelecting) {
        openCall(page.scene, macro);
    } else if (!isSelecting &&
               (route.why || clicked.closest(".condition, .changed, .gutter, .dead"))) {
        amend({line: String(line), why: "line"});
    }
}

/** Opens the first call on the current line that is still closed. */
function openNext() {
    const cell = page?.line ? codeIn(page.listing.rows[page.line]) : undefined;
    const macro =
        cell?.querySelector(cell.querySelector("[data-path]") ? ".call .macro" : ".macro");

    if (page && macro)
        openCall(page.scene, macro);
}

/**
 * Gives a line's number its address, and its gutter a hint, as the pointer comes to them.
 * @param {MouseEvent} event
 */
function hoverCode(event) {
    const element = /** @type {HTMLElement} */ (event.target), line = lineOf(element);
    const {scene, listing} = page ?? {};

    if (element.matches(".line"))
        having(element, {href: addressOf({...route, line: String(line)})});
    if (element.matches(".gutter") && line && scene && listing)
        element.title = stripesOf(scene.sheet)
                            .map((targets, i) => `${briefList(namesOf(targets).names)}: ${
                                     STATE_WORDS[listing.columns[i][line]]}`)
                            .join("\n");
}

function setUpFile() {
    byId("code").onclick = clickCode;
    byId("code").onmouseover = hoverCode;
    byId("step-back").onclick = () => closeCall();
    byId("why-close").onclick = () => {
        amend({why: ""});
        byId("code").focus();
    };
    for (const button of byId("views").querySelectorAll("button"))
        button.onclick = () => amend({view: button.dataset.view});
    setUpCopying();
}
