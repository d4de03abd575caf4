// What a patch changes for each target, as `gmpp affected` and `gmpp diff --json` tell it.
"use strict";

/**
 * @typedef {{config: string, verdict: string, reason: string}} Board
 * @typedef {{label: string, verdict: string, unit_count: number, changed_units: number,
 *            removed: number, added: number, other_flags: boolean}} PatchRow
 * @typedef {{file: string, lines: string[], numbers: number[][], targets: string[],
 *            units: string[]}} Hunk
 * @typedef {{kind: string, text: string, targets: string[], units: string[]}} Remark
 * @typedef {{file: string, first: number, last: number, reason: string,
 *            removed: boolean}} Untested
 * @typedef {{sides: string[], boards: Board[], targets: PatchRow[], hunks: Hunk[], remarks:
 * Remark[], system_headers: string[], untested: Untested[]}} Patch
 */

/** @type {Record<string, string>} */
const REMARK_LEADS = {
    flags: "Other flags",
    gone: "Gone unit",
    new: "New unit",
    unshown: "Tokens differ outside these hunks",
    failed: "Cannot preprocess",
    unknown: "Not compared",
    image: "Image",
};
/** @type {Record<string, string>} In the order of showing, each with its colour's class. */
const VERDICTS = {
    unknown: "varies",
    changed: "false",
    new: "false",
    same: "true"
};
/** With more rows than this, the table of targets starts closed. */
const MOST_PATCH_ROWS = 6;

/** @param {string[]} labels */
function targetsNamed(labels) {
    return labels.flatMap(label => targetIndex.get(label) ?? []).sort((a, b) => a - b);
}

/**
 * A target that only the revision has is not among the report's.
 * @param {string[]} labels
 */
function labelList(labels) {
    const targets = targetsNamed(labels);

    return targets.length === labels.length ? targetList(targets) : nameList(labels, "target");
}

/** @param {string} verdict */
function verdictCell(verdict) {
    return make("td", make(`span.verdict.${VERDICTS[verdict]}`, verdict));
}

/**
 * @template {{verdict: string}} T
 * @param {T[]} rows
 * @param {(row: T) => unknown} traits
 */
function groupVerdicts(rows, traits) {
    return Object.keys(VERDICTS).flatMap(
        verdict => groupAlike(rows.filter(row => row.verdict === verdict), traits));
}

/** @param {Board[]} alike */
function boardRow(alike) {
    const [{verdict, reason}] = alike;

    return make("tr", verdictCell(verdict),
                make("th", nameList(alike.map(board => board.config), "board")),
                make("td.quiet", reason));
}

/** @param {PatchRow[]} alike */
function patchRow(alike) {
    const [{verdict, added, removed, other_flags}] = alike, labels = alike.map(row => row.label);
    const targets = targetsNamed(labels), button = make("button", "Only its hunks");

    button.dataset.targets = targets.join();
    button.onclick = () =>
        amend({target: button.ariaPressed === "true" ? "" : labelOf(targets[0])});
    return make("tr", verdictCell(verdict), make("th", labelList(labels)),
                make("td", added + removed > 0 && `+${added} -${removed}`,
                     other_flags && make("span.tag", "other flags")),
                make("td", targets.length > 0 && verdict !== "same" && button));
}

/**
 * The link is to the first line that was added or, failing that, to where lines were removed.
 * @param {Hunk} hunk
 */
function hunkBox({file, lines, numbers, targets, units}) {
    const now = numbers.map(pair => pair[1]),
          first = lines.findIndex(line => "+-".includes(line[0]));
    const line = now.slice(first).find(Boolean) ?? now.findLast(Boolean) ?? 0;

    return make(
        "div.hunk",
        make("header", placeLink([file, line], targetsNamed(targets)),
             make("small", labelList(targets)), folding([counted(units.length, "unit")], units)),
        lines.map((text, i) => having(
                      make(text[0] === "+"   ? "code.added"
                           : text[0] === "-" ? "code.removed"
                                             : "code",
                           text),
                      {
                          "data-numbers":
                              numbers[i].map(number => String(number || "").padStart(5)).join(" ")
                      })));
}

/** @param {Remark} remark */
function remarkItem({kind, text, targets, units}) {
    return make("li", make("b", REMARK_LEADS[kind]),
                ["gone", "new", "image"].includes(kind) ? [] : [" in ", nameList(units, "unit")],
                text ? make("code", ` ${text} `) : " ", make("small", labelList(targets)));
}

/** @param {Untested} range */
function untestedItem({file, first, last, reason, removed}) {
    return make("li", removed ? `${file}:${first}` : placeLink([file, first], []),
                last > first && make("small", `-${last}`), ` ${reason}`);
}

/**
 * Boards with one verdict for one reason share a row, and so do targets that have the same hunks.
 * @param {Patch} patch
 */
function layOutPatch({sides, boards, targets, hunks, untested}) {
    const affected = boards.filter(board => board.verdict !== "same").length;
    const unknown = boards.filter(board => board.verdict === "unknown").length;
    const holders = hunks.map(hunk => new Set(hunk.targets));
    const rows =
        groupVerdicts(targets,
                      ({label, other_flags}) => [other_flags, holders.map(each => each.has(label))])
            .map(patchRow);
    const table =
        make("details", make("summary", "By target"), make("table.by-target", make("tbody", rows)));

    table.toggleAttribute("open", rows.length <= MOST_PATCH_ROWS);
    fill(byId("patch"),
         make("header", make("h2", `Since ${sides[0]}`),
              make("span.quiet", `${affected} of ${counted(boards.length, "board")} to build`)),
         unknown > 0 &&
             make("p.notice", make("b", `${counted(unknown, "board")} could not be compared. `),
                  "There may be changes that this page does not show."),
         make("table.by-board",
              make("tbody", groupVerdicts(boards, board => board.reason).map(boardRow))),
         untested.length > 0 &&
             make("div.notice.untested", make("b", "Changed lines that no recorded board compiles"),
                  make("ul", untested.map(untestedItem))),
         table, having(make("div"), {id: "hunks"}))
        .hidden = false;
}

/**
 * Choosing a target leaves only its hunks.
 * @param {Patch} patch
 */
function showPatch(patch) {
    const chosen = chosenTarget(), {hunks, remarks, system_headers} = patch;
    /** @param {Hunk | Remark} each */
    const isShown = each => chosen === undefined || targetsNamed(each.targets).includes(chosen);

    if (byId("patch").hidden)
        layOutPatch(patch);
    if (byId("hunks").dataset.target === String(chosen))
        return;
    for (const button of byId("patch").querySelectorAll("button"))
        button.ariaPressed = String(button.dataset.targets?.split(",").includes(String(chosen)));
    fill(byId("hunks"),
         make("ul.remarks", remarks.filter(isShown).map(remarkItem),
              system_headers.length > 0 && make("li", make("b", "System headers that differ"), ": ",
                                                nameList(system_headers, "header"))),
         hunks.filter(isShown).map(hunkBox))
        .dataset.target = String(chosen);
}
