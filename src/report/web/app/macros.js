// The overview's table of macros against targets. Only the pages that hold its rows are loaded.
"use strict";

/** @typedef {[value: string | null, place: Place]} Definition The value is null for an #undef. */
/** @typedef {number | [definition: number, units: number][]} Cell Definition -1 is none. */
/** @typedef {[name: string, definitions: Definition[], cells: Cell[]]} MacroRow */

const MOST_COLUMNS = 12;
const macroTable = {
    pages: 1,
    /** What is shown, or on its way. */
    query: "",
};

/**
 * @param {MacroRow} row
 * @param {number} target
 * @returns {[value: string | null, share: string][]}
 */
function valuesOf([, definitions, cells], target) {
    const cell = cells[target];

    if (typeof cell === "number")
        return [[definitions[cell]?.[0] ?? null, ""]];
    return cell.map(
        ([index,
          units]) => [definitions[index]?.[0] ?? null, `${units}/${site.targets[target].units}`]);
}

/**
 * @param {string | null} value
 * @param {(string | null)[]} known The row's values, each of which has its own tint.
 */
function valueChip(value, known) {
    return value === null ? make("span.value.quiet", "(undefined)")
                          : make(`code.value.tint${known.indexOf(value) % 4}`, value);
}

/**
 * @param {MacroRow} row
 * @param {number} target
 * @param {(string | null)[]} known
 */
function targetCell(row, target, known) {
    const values = valuesOf(row, target).filter(([value, share]) => value !== null || !share);

    return make("td", values.length === 0 && make("span.quiet", "unknown"),
                values.map(([value, share]) => make("div", valueChip(value, known),
                                                    share && make("small", ` in\u00a0${share}`))));
}

/**
 * With too many targets for columns, each value is followed by the targets that have it.
 * @param {MacroRow} row
 * @param {(string | null)[]} known
 */
function listCell(row, known) {
    const holders = known.map(() => /** @type {string[]} */ ([]));

    site.targets.forEach(({label}, target) => {
        for (const [value, share] of valuesOf(row, target))
            holders[known.indexOf(value)]?.push(share ? `${label} (${share})` : label);
    });
    return make("td",
                holders.map((labels, i) => labels.length > 0 &&
                                           make("div", valueChip(known[i], known),
                                                having(make("small", ` in ${briefList(labels)}`),
                                                       {title: labels.join("\n")}))));
}

/**
 * @param {MacroRow} row
 * @param {number[]} columns
 */
function macroRow(row, columns) {
    const known = [...new Set(row[1].map(([value]) => value).filter(value => value !== null))];
    const places = new Map(row[1].map(definition => [String(definition[1]), definition]));
    const links = [...places.values()].map(
        ([value, place]) =>
            make("div", value === null && make("small", "#undef at\u00a0"), placeLink(place)));

    return make(
        "tr", having(make("th", make("code", row[0])), {scope: "row"}),
        columns.length === 0 && listCell(row, known),
        columns.map(target => targetCell(row, target, known)),
        make("td", links.length <= 3
                       ? links
                       : make("details", make("summary", counted(links.length, "place")), links)));
}

/**
 * Returns the numbers of the rows that fit; those of the macros that differ are the lowest.
 * @param {string} filter
 * @param {boolean} differing
 */
async function findMacros(filter, differing) {
    const numbers = numbersIn([0, (differing ? site.macros.differing : site.macros.count) - 1]);

    if (!filter)
        return numbers;
    /** @type {string[]} */
    const names = await load("macro-names");
    const pattern = filterOf(filter);
    /** @param {number} number */
    const rank = number => names[number] === filter ? 0 : 1;
    return numbers.filter(number => pattern.test(names[number])).sort((a, b) => rank(a) - rank(b));
}

/** @param {number[]} columns */
function macroHead(columns) {
    return make("tr", make("th", "Macro"), columns.length === 0 && make("th", "Value"),
                columns.map(target => make(target === chosenTarget() ? "th.chosen" : "th",
                                           targetName(target),
                                           site.targets[target].stale > 0 && staleTag())),
                make("th", "Defined at"));
}

async function showMacros() {
    const filter = (route.macros ?? "").trim(), differing = inputById("macro-differ").checked;
    const query = JSON.stringify([filter, differing, macroTable.pages, route.target]);
    const {page} = site.macros, chosen = chosenTarget();

    if (query === macroTable.query)
        return;
    macroTable.query = query;
    const numbers = await findMacros(filter, differing);
    /** @type {MacroRow[]} */
    const rows = await Promise.all(
        numbers.slice(0, macroTable.pages * page)
            .map(async number =>
                     (await load(`macros-${Math.floor(number / page)}`))[number % page]));
    if (query !== macroTable.query)
        return;
    const columns = site.targets.length <= MOST_COLUMNS ? [...site.targets.keys()]
                    : chosen === undefined              ? []
                                                        : [chosen];
    fill(byId("macro-head"), macroHead(columns));
    fill(byId("macro-rows"), rows.map(row => macroRow(row, columns)));
    fill(byId("macro-count"), `${numbers.length.toLocaleString("en")} of ${
                                  site.macros.count.toLocaleString("en")}, as each unit ends`);
    byId("macro-more").hidden = rows.length === numbers.length;
    const head = /** @type {HTMLElement | null} */ (byId("macro-head").querySelector(".chosen"));
    const frame = head?.closest(".scroller");
    if (head && frame)
        frame.scrollLeft = head.offsetLeft + (head.offsetWidth - frame.clientWidth) / 2;
}

/** As for `gmpp macros`, a filter searches all macros, and without one those that differ show. */
function resetMacroFilter() {
    inputById("macro-filter").value = route.macros ?? "";
    inputById("macro-differ").checked = !route.macros && site.macros.differing > 0;
    macroTable.pages = 1;
}

function setUpMacros() {
    const filter = inputById("macro-filter"), differ = inputById("macro-differ");

    filter.oninput = () => {
        if (!filter.value !== !route.macros)
            differ.checked = !filter.value && site.macros.differing > 0;
        macroTable.pages = 1;
        amend({macros: filter.value});
    };
    differ.onchange = () => amend({});
    byId("macro-more").onclick = () => {
        macroTable.pages++;
        amend({});
    };
}
