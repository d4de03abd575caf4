// The lines that test or use a macro, as `gmpp where --uses` lists them. The report says which
// files have such lines, and their sheets have the rest.
"use strict";

const FILES_AT_ONCE = 20;
/** The macro whose uses are shown, and the numbers of its files that are not yet. */
let listed = {name: "", rest: /** @type {number[]} */ ([])};

/** @param {string} name */
function usesLink(name) {
    return having(linkTo({macros: name, uses: name}),
                  {class: "to-uses", "aria-label": `Uses of ${name}`});
}

/**
 * Tells whether a line has a name outside its comments and strings, other than to define it.
 * @param {Line} line
 * @param {string} name
 */
function spells(line, name) {
    const code =
        plainText(line.filter(piece => !["comment", "literal"].includes(PAINTS[Number(piece[0])]))
                      .map(piece => `${piece} `));

    return code.replace(/^\s*#\s*define\s+[^\s(]+/, "").split(WORD).includes(name);
}

/**
 * Returns the macro on a line that leads to a name in a reading, if one does.
 * @param {Sheet} sheet
 * @param {Reading} reading
 * @param {number} line
 * @param {string} name
 */
function leadTo({pool}, {outcome}, line, name) {
    const stretch = pool.stretches(outcome.stretches)[line];
    const holder =
        pool.conditions(outcome.conditions)[line] ?? (stretch?.first === line && stretch);
    const uses = holder ? pool.uses(holder.uses) : [],
          at = uses.findIndex(use => use.name === name);

    return uses[at]?.depth > 0 ? uses.slice(0, at).findLast(use => use.depth === 0)?.name
                               : undefined;
}

/**
 * A condition counts where it is tested, even if it is false.
 * @param {Sheet} sheet
 * @param {Reading} reading
 * @param {number} line
 */
function reaches({pool}, {outcome}, line) {
    const branch = pool.branches(outcome.branches)[line];

    return branch && line <= branch.last ? Boolean(pool.conditions(outcome.conditions)[branch.line])
                                         : !pool.marks(outcome.dead)[line];
}

/**
 * @param {Sheet} sheet
 * @param {string} name
 */
function useRows(sheet, name) {
    return sheet.versions.flatMap((lines, version) => lines.flatMap((text, i) => {
        const line = i + 1, isSpelt = spells(text, name);
        if (!isSpelt && !sheet.macros(version)[line]?.has(name))
            return [];
        const leads = sheet.readings.filter(reading => reading.version === version)
                          .map(reading => leadTo(sheet, reading, line, name));
        const through = !isSpelt && leads.find(Boolean);
        const holders =
            sheet.targets.filter(target => sheet.readingsOf(target).some(
                                     reading => reading.version === version &&
                                                (isSpelt ? reaches(sheet, reading, line)
                                                         : leadTo(sheet, reading, line, name))));
        return !isSpelt && !through
                   ? []
                   : make("tr", make("td", placeLink([sheet.name, line], holders)),
                          make("td", addCode(make("code"), text),
                               through && make("small", ` through ${through}`)),
                          make("td", holders.length === site.targets.length ? "all"
                                     : holders.length > 0
                                         ? targetList(holders)
                                         : make("span.quiet",
                                                sheet.stale.size > 0 ? "unknown" : "none")));
    }));
}

async function listMoreUses() {
    const mine = listed,
          sheets = await Promise.all(mine.rest.splice(0, FILES_AT_ONCE).map(readSheet));

    if (mine !== listed)
        return;
    for (const row of sheets.flatMap(sheet => useRows(sheet, mine.name)))
        byId("uses-rows").append(row);
    fill(byId("uses-count"), counted(byId("uses-rows").children.length, "line"),
         mine.rest.length > 0 ? `, and more in ${counted(mine.rest.length, "file")}`
                              : " in the files that some target reads");
    byId("uses-more").hidden = mine.rest.length === 0;
}

async function showUses() {
    const name = route.uses ?? "";

    byId("uses").hidden = !name;
    if (!name || name === listed.name)
        return;
    const mine = listed = {name, rest: /** @type {number[]} */ ([])};
    fill(byId("uses-title"), "Uses of ", make("code", name));
    fill(byId("uses-rows"));
    /** @type {[string, Runs][]} */
    const users = await load("users");
    mine.rest = numbersIn(users.find(([each]) => each === name)?.[1] ?? []);
    if (mine === listed)
        await listMoreUses();
}

function setUpUses() {
    byId("uses-more").onclick = () => whileBusy(listMoreUses);
    byId("uses-close").onclick = () => {
        amend({uses: ""});
        inputById("macro-filter").focus();
    };
}
