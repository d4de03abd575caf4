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

/** Past this many targets, those of one role in several configurations are listed together. */
const MOST_LISTED = 16;
const NO_TARGET = "(in no target)";
const SHARES = /** @type {const} */ (["all", "some", "none"]);
const ORDERS = /** @type {const} */ (["name", "readers", ...SHARES]);
/** What the table of files shows, or is about to. */
let fileQuery = "";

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

/**
 * @param {FileRow} row
 * @param {number} total How many targets there are to read it.
 */
function fileRow(row, total) {
    const name = make("th", linkTo({file: row.name, text: row.text}, pathName(row.name)),
                      row.tags.map(tag => make("span.tag", tag)));

    having(name, {scope: "row"});
    if (row.stale)
        return make("tr", name, make("td.wide"), having(make("td", staleTag()), {colspan: 4}));
    return make(
        "tr", name,
        make("td.count.wide", folding([`${row.readers} of ${total}`], row.targets.map(labelOf))),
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

/** Returns the targets that the table counts for: those of one configuration, or none for all. */
function countedTargets() {
    return site.configs.length > 1 ? targetsOf(route.config ?? "") : [];
}

async function showFiles() {
    const filter = route.files ?? "", target = chosenTarget(), {column, reversed} = fileOrder();
    const scope = countedTargets(), fits = filterOf(filter, pathTest);
    const query = JSON.stringify([filter, target, column, reversed, scope]);

    inputById("file-filter").value = filter;
    inputById("file-config").value = scope.length > 0 ? route.config ?? "" : "";
    if (query === fileQuery)
        return;
    fileQuery = query;
    const own = scope.length > 0 ? await load(`counts-${scope[0]}`) : undefined;
    if (query !== fileQuery)
        return;
    const rows =
        site.files.flatMap((entry, index) => fits(entry[0]) ? fileRowsOf(entry, index, own) : [])
            .filter(row => row.stale ||
                           (target === undefined ? row.readers > 0 : row.targets.includes(target)));
    if (column !== "name")
        rows.sort((a, b) => b[column] - a[column]);
    if (reversed)
        rows.reverse();
    const count = new Set(rows.map(row => row.name)).size;
    fill(byId("file-count"), count < site.files.length && `${count} of `,
         counted(site.files.length, "file"),
         target !== undefined && `, read by ${labelOf(target)}`);
    fill(byId("file-rows"), rows.length > 0
                                ? rows.map(row => fileRow(row, scope.length || site.targets.length))
                                : messageRow("No file fits the filter."));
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
    button.onclick = () => amend({
        target: label,
        config: countedTargets().includes(targetIndex.get(label) ?? -1) ? route.config : ""
    });
    return button;
}

/** @param {Target[]} alike Those of one role. */
function roleGroup(alike) {
    return make("details",
                make("summary", pathName(alike[0].path ? alike[0].role : NO_TARGET),
                     make("small", ` in ${counted(alike.length, "configuration")}`)),
                alike.map(target => targetButton(target, target.config)));
}

/** @param {Config} config */
function configGroup({name, tree}) {
    return [
        having(make("h3", make("span.quiet", "configuration "), name), {title: tree}),
        ...targetsOf(name).map(i =>
                                   targetButton(site.targets[i], site.targets[i].path ?? NO_TARGET))
    ];
}

function listTargets() {
    const byRole = groupAlike(site.targets, target => target.role);

    fill(byId("target-list"), targetButton({label: "", units: site.units, stale: 0}, "All targets"),
         site.targets.length > MOST_LISTED && byRole.length < site.targets.length / 2
             ? byRole.map(roleGroup)
             : site.configs.flatMap(configGroup));
}

/**
 * @param {FileEntry} entry
 * @param {number} index
 * @param {Record<string, Tally>} [own] One configuration's counts, by file and text.
 * @returns {FileRow[]}
 */
function fileRowsOf([name, versions, stale, staleLines, script], index, own) {
    /** @type {Tally[]} */
    const tallies =
        stale ? [[[], 0, 0, 0, 0]] : versions.map((tally, i) => own?.[`${index} ${i}`] ?? tally);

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

    fill(byId("file-scope"), "Count for ",
         menu("file-config", "The configuration to count for",
              [option("", "all configurations"), ...site.configs.map(({name}) => option(name))], "",
              config => amend({config, target: ""})))
        .hidden = site.configs.length < 2;
    fill(byId("lint"),
         make("header", make("h2", "Switches that cannot work"),
              make("span.quiet", "as gmpp lint finds them")),
         lintFindings())
        .hidden = site.lint.length === 0;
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
    setUpUses();
    // What gets the focus is scrolled clear of the sticky heading.
    for (const head of byId("overview").querySelectorAll("thead"))
        new ResizeObserver(() => head.parentElement?.parentElement?.style.setProperty(
                               "--head", `${head.offsetHeight}px`))
            .observe(head);
}

async function showOverview() {
    const target = chosenTarget(), label = target === undefined ? "" : labelOf(target);

    for (const button of byId("target-list").querySelectorAll("button")) {
        button.ariaPressed = String(button.dataset.label === label);
        if (button.dataset.label === label)
            button.closest("details")?.setAttribute("open", "");
    }
    await showFiles();
    if (site.hasPatch)
        showPatch(await load("patch"));
    await showMacros();
    await showUses();
}

/** Returns the section that the route is about, if it is not the whole overview. */
function sectionAsked() {
    const {uses, macros, differ, left, right, more, files, sort, config} = route;

    return uses                                        ? byId("uses")
           : macros || differ || left || right || more ? byId("macros")
           : files || sort || config                   ? byId("files")
                                                       : undefined;
}
