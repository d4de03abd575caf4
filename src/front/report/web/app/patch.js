// What a patch changes for each target, as `gmpp diff --since REV --json` tells it.
"use strict";

/**
 * @typedef {{label: string, verdict: string, unit_count: number, changed_units: number,
 *            removed: number, added: number, other_flags: boolean}} PatchRow
 * @typedef {{file: string, first: number[], count: number[], lines: string[], targets: string[],
 *            units: string[]}} Hunk
 * @typedef {{kind: string, text: string, targets: string[], units: string[]}} Remark
 * @typedef {{file: string, first: number, last: number, condition: string | null,
 *            removed: boolean}} Untested
 * @typedef {{sides: string[], targets: PatchRow[], hunks: Hunk[], remarks: Remark[],
 *            system_headers: string[], untested: Untested[]}} Patch
 */

/** @type {Record<string, string>} */
const REMARK_LEADS = {
    flags: "Other flags",
    gone: "Gone unit",
    new: "New unit",
    unshown: "Tokens differ outside these hunks",
    failed: "Cannot preprocess",
    unknown: "Not compared",
};

/** @param {string[]} labels */
function targetsNamed(labels) {
    return labels.flatMap(label => targetIndex.get(label) ?? []);
}

/** @param {string[]} labels */
function labelList(labels) {
    return having(make("small", briefList(labels)), {title: labels.join("\n")});
}

/** @param {PatchRow[]} alike */
function patchRow(alike) {
    const {verdict, changed_units, unit_count, added, removed, other_flags} = alike[0];
    const labels = alike.map(row => row.label), button = make("button", briefList(labels));
    const chosen = targetsNamed(labels).includes(chosenTarget() ?? -1);

    button.onclick = () =>
        amend({target: chosen ? "" : labels.find(label => targetIndex.has(label))});
    return make(
        "tr", make("th", having(button, {title: labels.join("\n"), "aria-pressed": chosen})),
        make("td", make(`span.verdict.${
                            verdict === "changed" ? "false"
                            : verdict === "same"  ? "true"
                                                  : "varies"}`,
                        verdict)),
        make("td",
             verdict === "changed" &&
                 `${changed_units} of ${counted(unit_count, "unit")}, +${added} -${removed}`,
             other_flags && make("span.tag", "other flags")));
}

/** @param {Hunk} hunk */
function hunkBox({file, first, lines, targets, units}) {
    return make("div.hunk",
                make("header", placeLink([file, first[1]], targetsNamed(targets)),
                     having(labelList(targets), {title: [...targets, "", ...units].join("\n")})),
                lines.map(line => make(line[0] === "+"   ? "code.added"
                                       : line[0] === "-" ? "code.removed"
                                                         : "code",
                                       line)));
}

/** @param {Remark} remark */
function remarkItem({kind, text, targets, units}) {
    return make("li", make("b", REMARK_LEADS[kind]),
                !["gone", "new"].includes(kind) && ` in ${briefList(units)}`,
                text && make("code", ` ${text} `), labelList(targets));
}

/** @param {Untested} range */
function untestedItem({file, first, last, condition, removed}) {
    return make("li", removed ? `${file}:${first}` : placeLink([file, first], []),
                last > first && make("small", `-${last}`), " ",
                condition ? make("code", condition) : "no unit reads this file",
                removed && " (removed lines)");
}

/**
 * Targets that have the same hunks share a row. Choosing one leaves only its hunks.
 * @param {Patch} patch
 */
function showPatch({sides, targets, hunks, remarks, system_headers, untested}) {
    const chosen = chosenTarget();
    /** @param {Hunk | Remark} each */
    const isShown = each => chosen === undefined || targetsNamed(each.targets).includes(chosen);
    const groups = groupAlike(
        targets, ({label, ...row}) => row.verdict === "same"
                                          ? row.other_flags
                                          : [row, hunks.map(hunk => hunk.targets.includes(label))]);
    const changed = targets.filter(row => row.verdict === "changed").length;

    groups.sort((a, b) => Number(a[0].verdict === "same") - Number(b[0].verdict === "same"));
    fill(byId("patch"),
         make("header", make("h2", `Since ${sides[0]}`),
              make("span.quiet", `${changed} of ${counted(targets.length, "target")} changed`)),
         make("table", make("tbody", groups.map(patchRow))),
         untested.length > 0 &&
             make("div.notice.untested", make("b", "Changed lines that no recorded board compiles"),
                  make("ul", untested.map(untestedItem))),
         make("ul.remarks", remarks.filter(isShown).map(remarkItem),
              system_headers.length > 0 && make("li", make("b", "System headers that differ"),
                                                `: ${briefList(system_headers)}`)),
         hunks.filter(isShown).map(hunkBox))
        .hidden = false;
}
