// The overview's table of macros against targets. Only the pages that hold its rows are loaded.
"use strict";

/**
 * Past the second, columns that are alike become one. Past the first, values are listed instead.
 */
const MOST_COLUMNS = 6, MOST_UNMERGED = 4;
const ROWS_AT_ONCE = 50;
/** What the table shows, or is about to. */
let macroQuery = "";

/**
 * @param {number} number
 * @returns {Promise<MacroRow>}
 */
async function loadMacro(number) {
    /** @type {{rows: [string, [string | null, Place, number][]][], sets: Item[]}} */
    const {rows, sets} = await load(`macros-${Math.floor(number / site.macros.page)}`);
    const [name, definitions] = rows[number % site.macros.page];

    return {
        name,
        definitions: definitions.map(([value, place, set]) => ({value, place, units: sets[set][1]}))
    };
}

/**
 * Each of a row's values has its own tint.
 * @param {MacroRow} row
 * @param {Share["value"]} value
 */
function valueChip({definitions}, value) {
    const known = [...new Set(definitions.flatMap(each => each.value ?? []))];

    return typeof value === "string"
               ? make(`code.value.tint${known.indexOf(value) % 4}`, value)
               : make("span.value.quiet", value === null ? "(undefined)" : "unknown");
}

/**
 * @param {MacroRow} row
 * @param {Column[]} alike
 */
function valueCell(row, alike) {
    return make("td", alike[0].shares(row).map(({value, units}) => {
        const whole = units === alike[0].size;
        const share =
            alike.length > 1 ? " in\u00a0some\u00a0units" : ` in\u00a0${units}/${alike[0].size}`;
        return make("div", valueChip(row, value), !whole && make("small", share));
    }));
}

/** @param {number[]} targets */
function holderList(targets) {
    return make("small", " in ",
                targets.length === site.targets.length ? "all" : targetList(targets));
}

/**
 * With too many targets for columns, each value is followed by the targets that have it.
 * @param {MacroRow} row
 * @param {Column[]} columns
 */
function listCell(row, columns) {
    const held = columns.flatMap(column => column.shares(row).map(({value}) => ({value, column})));
    const lines = groupAlike(held, ({value}) => [value === undefined, value])
                      .sort((a, b) => b.length - a.length)
                      .map(alike => make("div", valueChip(row, alike[0].value),
                                         holderList(alike.flatMap(each => each.column.targets))));

    return make("td", firstFew(lines, "value"));
}

/**
 * A file with one text has one entry for a place, whatever its values.
 * @param {MacroRow} row
 * @param {Column[]} columns One for each target that is shown.
 */
function placesCell({definitions}, columns) {
    const lines =
        groupAlike(definitions, ({place, value}) => [place, place[1] > 0 && value])
            .flatMap(alike => {
                const holders = columns.filter(column => alike.some(each => column.count(each) > 0))
                                    .map(column => column.targets[0]);
                const [{value, place}] = alike;
                return holders.length === 0
                           ? []
                           : make("div", value === null && make("small", "#undef at\u00a0"),
                                  placeLink(place, holders),
                                  holders.length < columns.length && holderList(holders));
            });

    return make("td", firstFew(lines, "place"));
}

/**
 * Returns the numbers of the rows that fit; those of the macros that differ are the lowest.
 * @param {string} filter
 * @param {boolean} differing
 * @param {Column[]} sides None, or the two in which they must differ.
 */
async function findMacros(filter, differing, sides) {
    let numbers = numbersIn([0, (differing ? site.macros.differing : site.macros.count) - 1]);

    if (filter) {
        /** @type {string[]} */
        const names = await load("macro-names");
        const fits = filterOf(filter);
        /** @param {number} number */
        const rank = number => names[number] === filter ? 0 : 1;
        numbers = numbers.filter(number => fits(names[number])).sort((a, b) => rank(a) - rank(b));
    }
    if (!differing || sides.length === 0)
        return numbers;
    const rows = await Promise.all(numbers.map(loadMacro));
    return numbers.filter((_, i) => sides[0].values(rows[i]) !== sides[1].values(rows[i]));
}

/** @param {Column[]} alike */
function columnHead(alike) {
    const targets = alike.flatMap(column => column.targets), {key} = alike[0];

    return make(targets.includes(chosenTarget() ?? -1) ? "th.chosen" : "th",
                targetIndex.has(key)
                    ? having(make("span", targetName(targets[0]), alikeList(targets)),
                             {title: targets.map(labelOf).join("\n")})
                    : make("span.path", configIn(key)),
                alike.some(column => column.unknown > 0) && staleTag());
}

/**
 * @param {MacroRow[]} rows
 * @param {Column[]} sides
 * @param {Unit[]} units
 */
function fillMacros(rows, sides, units) {
    const targets = sides.length > 0 ? [...new Set(sides.flatMap(side => side.targets))]
                                     : [...site.targets.keys()];
    const each = targets.flatMap(target => Column.named(labelOf(target), units) ?? []);
    const all = sides.length > 0 ? sides : each;
    const groups =
        groupAlike(all, column => all.length > MOST_UNMERGED ? rows.map(row => column.likeness(row))
                                                             : all.indexOf(column));
    const isList = groups.length > MOST_COLUMNS;
    const shown =
        isList ? all.filter(column => column.targets[0] === chosenTarget()).map(column => [column])
               : groups;

    fill(byId("macro-head"), make("tr", make("th", "Macro"), shown.map(columnHead),
                                  isList && make("th", "Values"), make("th", "Defined at")));
    fill(byId("macro-rows"),
         rows.map(row => make("tr",
                              having(make("th", make("code", row.name), usesLink(row.name)),
                                     {scope: "row"}),
                              shown.map(alike => valueCell(row, alike)),
                              isList && listCell(row, all), placesCell(row, each))),
         rows.length === 0 &&
             messageRow(onlyDiffering() ? "No such macro differs." : "No macro fits the filter."));
}

/** As for `gmpp macros`, a filter searches all macros, and without one those that differ show. */
function onlyDiffering() {
    return route.differ ? route.differ === "1" : !route.macros && site.macros.differing > 0;
}

async function showMacros() {
    const filter = (route.macros ?? "").trim(), differing = onlyDiffering();
    const most = (1 + (Number(route.more) || 0)) * ROWS_AT_ONCE,
          keys = [route.left ?? "", route.right ?? ""];
    const query = JSON.stringify([filter, differing, most, keys, route.target]);

    inputById("macro-filter").value = route.macros ?? "";
    inputById("macro-differ").checked = differing;
    byId("macro-sides").querySelectorAll("select").forEach((select, i) => select.value = keys[i]);
    if (query === macroQuery)
        return;
    macroQuery = query;
    /** @type {Unit[]} */
    const units = await load("units");
    const named = keys.flatMap(key => Column.named(key, units) ?? []),
          sides = named.length === 2 ? named : [];
    const numbers = await findMacros(filter, differing, sides);
    const rows = await Promise.all(numbers.slice(0, most).map(loadMacro));
    if (query !== macroQuery)
        return;
    fillMacros(rows, sides, units);
    fill(byId("macro-count"), `${numbers.length.toLocaleString("en")} of ${
                                  site.macros.count.toLocaleString("en")}, as each unit ends`);
    byId("macro-more").hidden = rows.length === numbers.length;
}

/**
 * Choosing one side alone gives the other a first choice, and "all targets" clears both.
 * @param {"left" | "right"} side
 */
function sideMenu(side) {
    const configs = site.configs.length > 1 ? site.configs.map(({name}) => `${name}:*`) : [];
    const labels = site.targets.map(target => target.label),
          other = side === "left" ? "right" : "left";
    const options = [
        option("", side === "left" ? "all targets" : "each other"),
        ...configs.length > 0
            ? [having(make("optgroup", configs.map(key => option(key, configIn(key)))),
                      {label: "Configurations"})]
            : [],
        having(make("optgroup", labels.map(label => option(label))), {label: "Targets"}),
    ];

    return menu(
        `macro-${side}`, `The ${side} column`, options, "",
        key => amend({
            [side]: key,
            [other]: key && (route[other] ||
                             (configs.includes(key) ? configs : labels).find(each => each !== key)),
            more: "",
        }));
}

function setUpMacros() {
    const filter = inputById("macro-filter"), differ = inputById("macro-differ");

    fill(byId("macro-sides"), "Compare ", sideMenu("left"), " with ", sideMenu("right")).hidden =
        site.targets.length < 2;
    filter.oninput = () => amend({
        macros: filter.value,
        differ: !filter.value === !route.macros ? route.differ : "",
        more: ""
    });
    differ.onchange = () => amend({differ: differ.checked ? "1" : "0", more: ""});
    byId("macro-more").onclick = () => amend({more: String((Number(route.more) || 0) + 1)});
}
