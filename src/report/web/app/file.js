// A file's page: turns the route into a scene, and shows that with its controls.
"use strict";

/** Past this many targets, the switcher is a menu and the gutter's stripes have no numbers. */
const MOST_BUTTONS = 9;

/** @type {{scene: Scene, listing: Listing, built: string, line: number} | undefined} */
let page;
/** @type {Sheet | undefined} */
let lastSheet;

/**
 * Returns the first target that has answered and reads the file unlike a given way; else any.
 * @param {Sheet} sheet
 * @param {number} target
 * @param {Reading} way
 */
function rivalOf(sheet, target, way) {
    const others = sheet.targets.filter(each => each !== target && sheet.byTarget.has(each));
    /** @type {(unlike: (reading: Reading) => boolean) => number | undefined} */
    const find = unlike => others.find(each => sheet.readingsOf(each).every(unlike));

    return find(({version, outcome}) =>
                    version !== way.version || outcome.dead !== way.outcome.dead) ??
           find(({outcome}) => outcome !== way.outcome) ?? others[0] ?? target;
}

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
    const way = ways[Number(route.way) - 1] ?? (paired || ways.length === 1 ? ways[0] : undefined);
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
        written: Boolean(route.written),
    };
    if (scene.view === "compare" && target !== undefined && way) {
        const other = targetIndex.get(route.other ?? "") ?? -1;
        scene.other = sheet.byTarget.has(other) ? other : rivalOf(sheet, target, way);
        const rivals = sheet.waysOf(scene.other), source = sheet.units[way.units[0]][0];
        scene.otherWay =
            rivals[Number(route.otherWay) - 1] ??
            rivals.find(rival => rival.outcome !== way.outcome && scene.other === target) ??
            rivals.find(rival => rival.units.some(unit => sheet.units[unit][0] === source)) ??
            rivals[0];
    }
    return scene;
}

/**
 * @param {string} id
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} value
 * @param {(value: string) => void} choose
 */
function menu(id, label, options, value, choose) {
    const select = /** @type {HTMLSelectElement} */ (
        make("select", options.map(([each, text]) => having(make("option", text), {value: each}))));

    select.value = value;
    select.onchange = () => choose(select.value);
    return having(select, {id, "aria-label": label});
}

/** @param {string} [label] */
function switchTarget(label) {
    amend({target: label, way: "", view: label ? route.view : ""});
}

/** @param {Scene} scene */
function switcher({sheet, target: chosen}) {
    const labels = sheet.targets.map(labelOf), label = chosen === undefined ? "" : labelOf(chosen);

    if (labels.length > MOST_BUTTONS)
        return [menu("target", "Target",
                     [
                         ["", `All ${labels.length} targets`],
                         ...labels.map(each => /** @type {[string, string]} */ ([each, each]))
                     ],
                     label, switchTarget)];
    return ["", ...labels].map((each, i) => {
        const target = sheet.targets[i - 1];
        const button = i ? make("button", make("kbd", String(i)), targetName(target),
                                sheet.stale.has(target) && staleTag())
                         : make("button", "All targets");
        button.onclick = () => switchTarget(each);
        return having(button, {id: `target-${i}`, "aria-pressed": each === label});
    });
}

/**
 * Returns a menu of the ways in which a target reads the file, if it has several.
 * @param {Scene} scene
 * @param {"way" | "otherWay"} key
 */
function wayMenu(scene, key) {
    const {sheet} = scene, ways = sheet.waysOf((key === "way" ? scene.target : scene.other) ?? -1);
    /** @type {[string, string][]} */
    const options =
        ways.map(({units, from}, i) => [String(i + 1),
                                        `${i + 1} of ${ways.length}: in ${sheet.unitNames(units)}${
                                            from ? `, from ${from.join(":")}` : ""}`,
    ]);

    if (!scene.view)
        options.unshift(["0", `in all ${ways.length} ways that it reads this file`]);
    const now = ways.findIndex(({version, outcome}) => version === scene[key]?.version &&
                                                       outcome === scene[key]?.outcome);
    return ways.length > 1 &&
           menu(key, "Reading", options, String(now + 1), value => amend({[key]: value}));
}

/**
 * @param {Scene} scene
 * @param {Listing} listing
 */
function columnHeads(scene, {stops}) {
    const {sheet, view, target, other} = scene;

    if (target === undefined)
        return [make("div.head.quiet", "Lines that no target compiles are dimmed.")];
    const own = [targetName(target), wayMenu(scene, "way")];
    if (view === "expansion")
        return [
            make("div.head.quiet.wide", "As written"),
            make("div.head", make("span.quiet", "Expanded for"), own)
        ];
    if (other === undefined)
        return [make("div.head", make("span.quiet", "As seen by"), own)];
    const expand =
        /** @type {HTMLInputElement} */ (having(make("input"), {type: "checkbox", id: "expand"}));
    expand.checked = !scene.written;
    expand.onchange = () => amend({written: expand.checked ? "" : "1"});
    return [
        make("div.head", make("i.key.removed"), own),
        make("div.head", make("i.key.added"),
             menu("other", "Target to compare with",
                  sheet.targets.filter(each => sheet.byTarget.has(each))
                      .map(each => [labelOf(each), labelOf(each)]),
                  labelOf(other), label => amend({other: label, otherWay: ""})),
             wayMenu(scene, "otherWay"), make("label", expand, " expand"),
             having(make("b",
                         stops.length > 0 ? counted(stops.length, "difference") : "no difference"),
                    {id: "differences", title: "n and p go to the next and the previous"})),
    ];
}

/** @param {Scene} scene */
function notesOf({sheet, target, version}) {
    const stale = [...sheet.stale.keys()].map(labelOf);
    const texts = sheet.versions.map((_, i) => {
        const readers = sheet.targets.filter(
            each => sheet.readingsOf(each).some(reading => reading.version === i));
        const name = briefList(readers.map(labelOf));
        return [
            i > 0 && "; ", i === version
                               ? make("b", name)
                               : linkTo({file: sheet.name, text: String(i + 1), target: ""}, name)
        ];
    });

    return [
        ...incompleteNotices(false),
        stale.length > 0 &&
            make("p.notice", make("b", "Stale. "),
                 sheet.versions.length > 0 ? `There is no full answer for ${briefList(stale)}`
                                           : "The text is not shown",
                 ": this file, or something that was used with it, has changed since the run. ",
                 "Run gmpp again, and then gmpp report."),
        Boolean(route.target) && (target === undefined || labelOf(target) !== route.target) &&
            make("p.note", `${route.target} does not read this file.`),
        texts.length > 1 &&
            make("p.note", `This file has ${texts.length} texts. They are those of `, texts.flat(),
                 "."),
        sheet.versions[version]?.length === 0 && make("p.note", "This file is empty."),
    ];
}

/**
 * @param {Scene} scene
 * @param {Listing} listing
 */
function showControls(scene, listing) {
    const {sheet, target, other} = scene, focused = document.activeElement?.id;
    const numbers = sheet.targets.map(
        (each, i) => having(make(each === target || each === other ? "b.chosen" : "b",
                                 sheet.targets.length <= MOST_BUTTONS && String(i + 1)),
                            {title: labelOf(each)}));

    fill(byId("switcher"), switcher(scene));
    fill(byId("notes"), notesOf(scene));
    fill(byId("heads"), make("span"), make("span.stripes", numbers), columnHeads(scene, listing));
    for (const button of byId("views").querySelectorAll("button"))
        button.ariaPressed = String(button.dataset.view === scene.view);
    if (focused)
        document.getElementById(focused)?.focus({preventScroll: true});
    byId("switcher").querySelector("[aria-pressed=true]")?.scrollIntoView({block: "nearest"});
}

/** Returns the first line that is in sight. */
function topLine() {
    const {left, top} = byId("code").getBoundingClientRect();
    return lineOf(document.elementFromPoint(left + 2, top + 2));
}

/** @param {Element | null} element In a row. */
function lineOf(element) {
    return Number(element?.closest(".row")?.firstElementChild?.getAttribute("data-line"));
}

/** @param {HTMLElement} row */
function reveal(row) {
    const frame = byId("code").getBoundingClientRect(), box = row.getBoundingClientRect();
    const near = box.bottom > frame.top - box.height && box.top < frame.bottom + box.height;

    row.scrollIntoView({block: near ? "nearest" : "center"});
}

/** @param {Scene} scene */
function listingOf(scene) {
    const {sheet, view, version, way, otherWay, written} = scene, code = byId("code");
    const built = JSON.stringify([version, view, view && way?.outcome, otherWay, written]);
    const sameFile = page?.scene.sheet === sheet;

    if (page && sameFile && page.built === built)
        return {listing: page.listing, built};
    const top = sameFile ? topLine() : 0, count = sheet.targets.length;
    const {style} = having(byId("listing"), {"data-view": view});
    style.setProperty("--stripes", String(count));
    style.setProperty("--stripe", `${count <= MOST_BUTTONS ? 11 : Math.min(6, 110 / count)}px`);
    style.setProperty("--gap", count <= 18 ? "2px" : "0px");
    style.setProperty("--digits", String(String(sheet.versions[version]?.length ?? 0).length));
    fill(code);
    const listing =
        sheet.versions.length > 0 ? buildRows(code, scene) : {rows: [], stops: [], columns: []};
    listing.rows[top]?.scrollIntoView({block: "start"});
    return {listing, built};
}

/** @param {number} index */
async function loadSheet(index) {
    const [name] = site.files[index];

    if (lastSheet?.name !== name) {
        const [data, units] = await Promise.all([load(`file-${index}`), load("units")]);
        lastSheet = new Sheet(name, data, units);
    }
    return lastSheet;
}

/** @param {Sheet} sheet */
function showFile(sheet) {
    const scene = sceneOf(sheet), before = page, wasOpen = !byId("why").hidden;
    const {listing, built} = listingOf(scene), line = Number(route.line), row = listing.rows[line];

    page = {scene, listing, built, line: row ? line : 0};
    if (listing.rows.length > 0 && scene.view !== "compare")
        dimRows(listing, scene);
    showControls(scene, listing);
    byId("code").querySelector(".current")?.classList.remove("current");
    row?.classList.add("current");
    byId("why").hidden = !row || !route.why;
    if (row && route.why)
        showWhy(scene, line);
    if (row && (before?.scene.sheet !== sheet || before.line !== line || (route.why && !wasOpen)))
        reveal(row);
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
    const macro = clicked.closest(".macro");

    if (!line || event.ctrlKey || event.metaKey || event.shiftKey)
        return;
    if (clicked.matches(".line")) {
        event.preventDefault();
        amend({line: String(line), why: route.why && "line"});
    } else if (getSelection()?.isCollapsed &&
               (route.why || macro || clicked.closest(".condition, .changed, .gutter, .dead"))) {
        amend({line: String(line), why: macro?.textContent ?? "line"});
    }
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
        element.title =
            scene.sheet.targets
                .map((target, i) => `${labelOf(target)}: ${STATE_WORDS[listing.columns[i][line]]}`)
                .join("\n");
}

function setUpFile() {
    byId("code").onclick = clickCode;
    byId("code").onmouseover = hoverCode;
    byId("why-close").onclick = () => {
        amend({why: ""});
        byId("code").focus();
    };
    for (const button of byId("views").querySelectorAll("button"))
        button.onclick = () => amend({view: button.dataset.view});
}
