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
 * @property {boolean} generated
 * @property {boolean} stale If so, its lines are not counted.
 */

/** @type {{rows: FileRow[], order: string, shown: string}} */
const fileTable = {
    rows: [],
    order: "name",
    shown: ""
};
const SHARES = /** @type {const} */ (["all", "some", "none"]);

function staleTag() {
    return make("span.tag.stale", "stale");
}

/**
 * Returns a target's label with its last part stressed.
 * @param {number} target
 */
function targetName(target) {
    return pathName(labelOf(target), /[^/:]*$/);
}

/** @param {string} path */
function pathName(path, lastPart = /[^/]*$/) {
    const cut = path.search(lastPart);
    return make("span.path", make("span.quiet", path.slice(0, cut)), make("span", path.slice(cut)));
}

/** @param {{all: number, some: number, none: number}} counts */
function shareBar(counts) {
    const text = `lines live in all targets: ${counts.all}, in some: ${counts.some}, in none: ${
        counts.none}`;
    const parts = SHARES.filter(share => counts[share] > 0).map(share => {
        const part = make(`i.${share}`);
        part.style.flexGrow = String(counts[share]);
        return part;
    });
    return having(make("div.bar", parts), {role: "img", title: text});
}

/** @param {FileRow} row */
function fileRow(row) {
    const configs = new Set(row.targets.map(target => site.targets[target].config));
    const name = make("th", linkTo({file: row.name, text: row.text}, pathName(row.name)),
                      row.generated && make("span.tag", "generated"),
                      row.text && make("span.tag", briefList([...configs])));

    having(name, {scope: "row"});
    if (row.stale)
        return make("tr", name, make("td.wide"), having(make("td", staleTag()), {colspan: 4}));
    return make("tr", name,
                having(make("td.count.wide.quiet", `${row.readers} of ${site.targets.length}`),
                       {title: row.targets.map(labelOf).join("\n")}),
                make("td.share", shareBar(row)),
                SHARES.map(share => make(row[share] ? "td.count" : "td.count.zero",
                                         row[share].toLocaleString("en"))));
}

/** @param {FileRow[]} rows */
function showTotals(rows) {
    const totals = {all: 0, some: 0, none: 0};
    const words = {all: "live in all targets that read the file", some: "in some", none: "in none"};

    for (const row of rows)
        for (const share of SHARES)
            totals[share] += row[share];
    fill(byId("totals"), shareBar(totals),
         SHARES.map(share => make("span", make(`i.key.${share}`),
                                  make("b", counted(totals[share], "line")), ` ${words[share]}`)));
}

function showFiles() {
    const filter = inputById("file-filter").value, target = chosenTarget();
    const shown = JSON.stringify([filter, target, fileTable.order]), pattern = filterOf(filter);
    const order = /** @type {"name" | "readers" | "all" | "some" | "none"} */ (fileTable.order);

    if (shown === fileTable.shown)
        return;
    fileTable.shown = shown;
    const rows =
        fileTable.rows.filter(row => pattern.test(row.name) && (target === undefined || row.stale ||
                                                                row.targets.includes(target)));
    if (order !== "name")
        rows.sort((a, b) => b[order] - a[order]);
    const count = new Set(rows.map(row => row.name)).size;
    fill(byId("file-count"), count < site.files.length && `${count} of `,
         counted(site.files.length, "file"),
         target !== undefined && `, read by ${labelOf(target)}`);
    fill(byId("file-rows"), rows.map(fileRow));
    showTotals(rows);
    for (const button of byId("files").querySelectorAll("button"))
        button.ariaPressed = String(button.dataset.sort === order);
}

/**
 * @param {string} label
 * @param {number} units
 * @param {...Child} children
 */
function targetButton(label, units, ...children) {
    const button = make("button", children, make("small", counted(units, "unit")));

    button.dataset.label = label;
    button.onclick = () => amend({target: label});
    return button;
}

function listTargets() {
    const groups = site.configs.map(
        config => [having(make("h3", make("span.quiet", "configuration "), config.name),
                          {title: config.tree}),
                   ...site.targets.filter(target => target.config === config.name)
                       .map(target => targetButton(target.label, target.units,
                                                   pathName(target.path ?? "(in no target)"),
                                                   target.stale > 0 && staleTag())),
    ]);
    fill(byId("target-list"), targetButton("", site.units, make("span.path", "All targets")),
         groups.flat());
}

/** @param {boolean} inFull With each run's messages. */
function incompleteNotices(inFull) {
    return site.configs.filter(config => config.problems.length > 0)
        .map(config =>
                 make("div.notice", make("b", `The run of ${config.name} was incomplete. `),
                      "A line that seems dead may belong to a unit that is missing.",
                      inFull && make("ul", config.problems.map(problem => make("li", problem)))));
}

function listProblems() {
    fill(byId("problems"),
         site.targets.some(target => target.stale > 0) &&
             make("p.notice", make("b", "Some results are stale. "),
                  "A file or a compiler has changed since the run, so some units gave no answer. ",
                  "Run gmpp again, and then gmpp report."),
         incompleteNotices(true));
}

function setUpOverview() {
    fileTable.rows = site.files.flatMap(([name, versions, stale]) => {
        /** @type {Tally[]} */
        const tallies = stale ? [[[], 0, 0, 0, 0]] : versions;
        return tallies.map(([runs, all, some, none, generated], i) => {
            const targets = numbersIn(runs), text = tallies.length > 1 ? String(i + 1) : "";
            return {
                name,
                text,
                targets,
                readers: targets.length,
                all,
                some,
                none,
                generated: generated > 0,
                stale: stale > 0
            };
        });
    });
    listTargets();
    listProblems();
    fill(byId("made"), `As of ${new Date(site.made * 1000).toLocaleString(undefined, {
             dateStyle: "medium",
             timeStyle: "short"
         })}`);
    byId("file-filter").oninput = showFiles;
    byId("file-filter").onkeydown = event => {
        if (event.key === "Enter")
            byId("file-rows").querySelector("a")?.click();
    };
    for (const button of byId("files").querySelectorAll("button")) {
        button.onclick = () => {
            fileTable.order = button.dataset.sort ?? "name";
            showFiles();
        };
    }
    setUpMacros();
}

function showOverview() {
    const label = chosenTarget() === undefined ? "" : route.target;

    for (const button of byId("target-list").querySelectorAll("button"))
        button.ariaPressed = String(button.dataset.label === label);
    showFiles();
    return showMacros();
}
