// The first page: the targets, and a bar for each file.
"use strict";

/**
 * @typedef {object} FileRow One text of a file.
 * @property {string} name
 * @property {string} text Its number, if the file has several.
 * @property {number[]} targets
 * @property {number} readers
 * @property {number} all
 * @property {number} some
 * @property {number} none
 * @property {number} unknown All its lines, if it is stale.
 * @property {boolean} stale
 * @property {string[]} tags
 */

/** Past this many targets, those of one name in several configurations are listed together. */
const MOST_LISTED = 16;
const SHARES = /** @type {const} */ (["all", "some", "none"]);
const ORDERS = /** @type {const} */ (["name", "readers", ...SHARES]);
/** @type {{rows: FileRow[], shown: string}} */
const fileTable = {
    rows: [],
    shown: ""
};

/** @param {{all: number, some: number, none: number, unknown: number}} counts */
function shareBar(counts) {
    const text = `lines live in all targets: ${counts.all}, in some: ${counts.some}, in none: ${
        counts.none}`;
    const parts = [...SHARES, /** @type {const} */ ("unknown")]
                      .filter(share => counts[share] > 0)
                      .map(share => {
                          const part = make(`i.${share}`);
                          part.style.flexGrow = String(counts[share]);
                          return part;
                      });
    return having(make("div.bar", parts), {role: "img", title: text});
}

/** @param {FileRow} row */
function fileRow(row) {
    const name = make("th", linkTo({file: row.name, text: row.text}, pathName(row.name)),
                      row.tags.map(tag => make("span.tag", tag)));

    having(name, {scope: "row"});
    if (row.stale)
        return make("tr", name, make("td.wide"), having(make("td", staleTag()), {colspan: 4}));
    return make("tr", name,
                having(make("td.count.wide.quiet", `${row.readers} of ${site.targets.length}`),
                       {title: row.targets.map(labelOf).join("\n")}),
                make("td.share", shareBar(row)),
                SHARES.map(share => make(row[share] ? "td.count" : "td.count.quiet",
                                         row[share].toLocaleString("en"))));
}

/** @param {FileRow[]} rows */
function showTotals(rows) {
    const totals = {all: 0, some: 0, none: 0, unknown: 0};
    const words = {
        all: "live in all targets that read the file",
        some: "in some",
        none: "in none",
        unknown: `unknown, in ${counted(rows.filter(row => row.stale).length, "stale file")}`,
    };
    const shares = /** @type {(keyof totals)[]} */ (Object.keys(totals));

    for (const row of rows)
        for (const share of shares)
            totals[share] += row[share];
    fill(byId("totals"), shareBar(totals),
         shares.filter(share => share !== "unknown" || totals.unknown > 0)
             .map(share => make("span", make(`i.key.${share}`),
                                make("b", counted(totals[share], "line")), ` ${words[share]}`)));
}

/** Names go up and counts go down, unless the order is reversed. */
function fileOrder() {
    const sort = route.sort ?? "";
    return {column: ORDERS.find(each => sort.endsWith(each)) ?? "name", reversed: sort[0] === "-"};
}

function showFiles() {
    const filter = route.files ?? "", target = chosenTarget(), {column, reversed} = fileOrder();
    const shown = JSON.stringify([filter, target, column, reversed]),
          fits = filterOf(filter, pathTest);

    inputById("file-filter").value = filter;
    if (shown === fileTable.shown)
        return;
    fileTable.shown = shown;
    const rows =
        fileTable.rows.filter(row => fits(row.name) && (target === undefined || row.stale ||
                                                        row.targets.includes(target)));
    if (column !== "name")
        rows.sort((a, b) => b[column] - a[column]);
    if (reversed)
        rows.reverse();
    const count = new Set(rows.map(row => row.name)).size;
    fill(byId("file-count"), count < site.files.length && `${count} of `,
         counted(site.files.length, "file"),
         target !== undefined && `, read by ${labelOf(target)}`);
    fill(byId("file-rows"),
         rows.length > 0 ? rows.map(fileRow) : messageRow("No file fits the filter."));
    showTotals(rows);
    for (const button of byId("files").querySelectorAll("button"))
        button.parentElement?.setAttribute("aria-sort", button.dataset.sort !== column ? "none"
                                                        : (column === "name") !== reversed
                                                            ? "ascending"
                                                            : "descending");
}

/**
 * @param {{label: string, units: number, stale: number}} target
 * @param {string} name
 */
function targetButton({label, units, stale}, name) {
    const button = make("button", label ? pathName(name) : make("span.path", name),
                        stale > 0 && staleTag(), make("small", counted(units, "unit")));

    button.dataset.label = label;
    button.onclick = () => amend({target: label});
    return button;
}

function listTargets() {
    /** @param {Target} target */
    const pathOf = target => target.path ?? "(in no target)";
    const byName = groupAlike(site.targets, pathOf);
    const groups =
        site.targets.length > MOST_LISTED && byName.length < site.targets.length / 2
            ? byName.map(alike => make(
                             "details",
                             make("summary", pathName(pathOf(alike[0])),
                                  make("small", ` in ${counted(alike.length, "configuration")}`)),
                             alike.map(target => targetButton(target, target.config))))
            : site.configs.flatMap(
                  ({name,
                    tree}) => [having(make("h3", make("span.quiet", "configuration "), name),
                                      {title: tree}),
                               ...targetsOf(name).map(
                                   i => targetButton(site.targets[i], pathOf(site.targets[i]))),
    ]);

    fill(byId("target-list"), targetButton({label: "", units: site.units, stale: 0}, "All targets"),
         groups);
}

/**
 * @param {FileEntry} entry
 * @returns {FileRow[]}
 */
function fileRowsOf([name, versions, stale, staleLines, script]) {
    /** @type {Tally[]} */
    const tallies = stale ? [[[], 0, 0, 0, 0]] : versions;

    return tallies.map(([runs, all, some, none, generated], i) => {
        const targets = numbersIn(runs), text = tallies.length > 1 ? String(i + 1) : "";
        const tags = [
            script && "script", generated && "generated", isEdited(name) && "edited",
            text && briefList([...new Set(targets.map(target => site.targets[target].config))])
        ];
        const counts = {readers: targets.length, all, some, none, unknown: staleLines};
        return {
            name,
            text,
            targets,
            ...counts,
            stale: stale > 0,
            tags: tags.flatMap(tag => tag || [])
        };
    });
}

function setUpOverview() {
    const filter = inputById("file-filter");

    fileTable.rows = site.files.flatMap(fileRowsOf);
    listTargets();
    fill(byId("problems"), overviewNotices());
    fill(byId("made"), dateLines());
    filter.oninput = () => amend({files: filter.value});
    filter.onkeydown = event => {
        if (event.key === "Enter")
            byId("file-rows").querySelector("a")?.click();
    };
    for (const button of byId("files").querySelectorAll("button")) {
        button.onclick = () => {
            const {column, reversed} = fileOrder(), wanted = button.dataset.sort;
            amend({
                sort: wanted === column && !reversed ? `-${wanted}`
                      : wanted === "name" ? ""
                                          : wanted
            });
        };
    }
    setUpMacros();
}

async function showOverview() {
    const target = chosenTarget(), label = target === undefined ? "" : labelOf(target);

    for (const button of byId("target-list").querySelectorAll("button")) {
        button.ariaPressed = String(button.dataset.label === label);
        if (button.dataset.label === label)
            button.closest("details")?.setAttribute("open", "");
    }
    showFiles();
    if (site.hasPatch)
        showPatch(await load("patch"));
    await showMacros();
}
