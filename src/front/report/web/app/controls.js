// What stands above a file's listing: the switcher of targets, the notes and the columns' heads.
"use strict";

/** @param {string} [label] */
function switchTarget(label) {
    amend({target: label, way: "", otherWay: "", view: label ? route.view : ""});
}

/**
 * Returns a button for each of the gutter's stripes, if they are few, and a menu if the targets are
 * many.
 * @param {Scene} scene
 */
function switcher({sheet, target: chosen}) {
    const stripes = stripesOf(sheet), all = make("button", "All targets");
    const buttons = (stripes.length > MOST_BUTTONS ? [] : stripes).map((targets, i) => {
        const button = make("button", make("kbd", String(i + 1)), targetName(targets[0]),
                            sheet.stale.has(targets[0]) && staleTag());
        button.onclick = () => switchTarget(labelOf(targets[0]));
        having(button, {id: `target-${i + 1}`, "aria-pressed": targets.includes(chosen ?? -1)});
        return make("div", button, alikeList(targets));
    });
    const groups = stripes.map(
        (targets, i) => having(make("optgroup", targets.map(target => option(labelOf(target)))), {
            label: `${i + 1}: ${
                counted(namesOf(targets).names.length,
                        namesOf(targets).noun)} with the same live lines`
        }));

    all.onclick = () => switchTarget("");
    return [
        having(all, {id: "target-0", "aria-pressed": chosen === undefined}),
        ...buttons,
        sheet.targets.length > MOST_BUTTONS &&
            menu("target", "Target",
                 [option("", `Choose among ${sheet.targets.length} targets`), ...groups],
                 chosen === undefined ? "" : labelOf(chosen), switchTarget),
    ];
}

/**
 * Returns a menu of the ways in which a target reads the file, if it has several. Choosing the
 * first side's sets the other to its counterpart.
 * @param {Scene} scene
 * @param {"way" | "otherWay"} key
 */
function wayMenu(scene, key) {
    const {sheet} = scene, ways = sheet.waysOf((key === "way" ? scene.target : scene.other) ?? -1);
    const options = ways.map(
        ({units, from}, i) => option(
            String(i + 1), `${i + 1} of ${ways.length}: in ${briefList(sheet.unitNames(units))}${
                               from ? `, from ${from.join(":")}` : ""}`));

    if (!scene.view)
        options.unshift(option("0", `in all ${ways.length} ways that it reads this file`));
    else if (!scene[key] && ways.length > 0)
        options.unshift(option("0", "no reading that matches the other side's"));
    return (ways.length > 1 || (ways.length > 0 && !scene[key])) &&
           menu(key, "Reading", options,
                wayNumber(sheet, key === "way" ? scene.target : scene.other, scene[key]),
                value => amend(
                    {way: wayNumber(sheet, scene.target, scene.way), otherWay: "", [key]: value}));
}

/**
 * @param {Sheet} sheet
 * @param {number | undefined} target
 * @param {Reading | undefined} way
 */
function wayNumber(sheet, target, way) {
    return String(sheet.waysOf(target ?? -1).findIndex(each => each === way) + 1);
}

/**
 * Counts the differences, and leads to the next pair of readings that has some.
 * @param {Scene} scene
 * @param {Listing} listing
 */
function differenceCount({sheet, target, way, other, otherWay, differing}, {stops}) {
    const now = differing.findIndex(each => each[0] === way && each[1] === otherWay);
    const more = differing.length - Number(now >= 0),
          next = differing[(now + 1) % differing.length];
    const text = stops.length > 0 ? counted(stops.length, "difference")
                 : more > 0       ? "none in these readings"
                                  : "no difference";
    const button = having(
        make("button", `${counted(more, "other pair")} of readings differ${more > 1 ? "" : "s"}`),
        {id: "next-pair"});

    button.onclick = () =>
        amend({way: wayNumber(sheet, target, next[0]), otherWay: wayNumber(sheet, other, next[1])});
    return [
        having(make("b", text),
               {id: "differences", title: "n and p go to the next and the previous"}),
        more > 0 && button
    ];
}

/**
 * @param {Scene} scene
 * @param {Listing} listing
 */
function columnHeads(scene, listing) {
    const {sheet, view, target, other} = scene;

    if (target === undefined)
        return [make("div.head.quiet", "Lines that no target compiles are dimmed.")];
    const own = [targetName(target), wayMenu(scene, "way")];
    if (view === "expansion")
        return [
            make("div.head.quiet.wide", "As written"),
            make("div.head", make("span.quiet", "Expanded for"), own)
        ];
    if (view !== "compare")
        return [make("div.head", make("span.quiet", "As seen by"), own)];
    if (other === undefined)
        return [
            make("div.head", own),
            make("div.head.quiet", "There is no other target to compare with.")
        ];
    const expand =
        /** @type {HTMLInputElement} */ (having(make("input"), {type: "checkbox", id: "expand"}));
    expand.checked = !scene.written;
    expand.onchange = () => amend({written: expand.checked ? "" : "1"});
    return [
        make("div.head", make("i.key.removed"), own),
        make("div.head", make("i.key.added"),
             menu("other", "Target to compare with",
                  rivalsOf(sheet, target).map(each => option(labelOf(each))), labelOf(other),
                  label => amend({other: label, otherWay: ""})),
             wayMenu(scene, "otherWay"), make("label", expand, " expand"),
             sheet.byTarget.has(other)
                 ? differenceCount(scene, listing)
                 : having(make("b", "does not read this file"), {id: "differences"})),
    ];
}

/** @param {Scene} scene */
function notesOf({sheet, target, other, version}) {
    const stale = [...sheet.stale.keys()], wanted = chosenTarget();
    const rival = targetIndex.get(route.other ?? ""), findings = lintFindings(sheet.name);
    const length = sheet.versions[version]?.length;
    const texts = sheet.versions.map((_, i) => {
        const holders = (sheet.targets.filter(
            each => sheet.readingsOf(each).some(reading => reading.version === i)));
        return [
            i > 0 && "; ",
            i === version ? make("b", `text ${i + 1}`)
                          : linkTo({file: sheet.name, text: String(i + 1), target: "", view: ""},
                                   `text ${i + 1}`),
            " of ", targetList(holders)
        ];
    });

    return [
        ...doubtNotices(false),
        stale.length > 0 &&
            make(
                "p.notice", make("b", "Stale. "),
                sheet.versions.length > 0 ? ["There is no full answer for ", targetList(stale)]
                                          : "The text is not shown",
                ": a unit that reads this file cannot be preprocessed now. gmpp report printed the reason."),
        wanted !== undefined && wanted !== target &&
            make("p.note", `${labelOf(wanted)} does not read this file.`),
        rival !== undefined && other !== undefined && ![target, other].includes(rival) &&
            make("p.note", `${labelOf(rival)} has no answer for this file.`),
        findings.length > 0 && make("div.note.texts", findings),
        texts.length > 1 &&
            make("p.note.texts", `This file has ${texts.length} texts: `, texts.flat(), "."),
        isEdited(sheet.name) && texts.length > 0 &&
            make("p.note", "This file has been edited since the run, and is shown as edited."),
        sheet.isLatin1[version] &&
            make("p.note", "This file is not UTF-8, so it is shown as Latin-1."),
        length === 0
            ? make("p.note", "This file is empty.")
            : Number(route.line) > length && make("p.note", `This file has no line ${route.line}.`),
    ];
}

/**
 * @param {Scene} scene
 * @param {Listing} listing
 */
function showControls(scene, listing) {
    const {sheet, target, other} = scene, stripes = stripesOf(sheet);
    const focused = document.activeElement?.id;
    const numbers = stripes.map(
        (targets, i) =>
            having(make(targets.some(each => each === target || each === other) ? "b.chosen" : "b",
                        stripes.length <= MOST_BUTTONS && String(i + 1)),
                   {title: targets.map(labelOf).join("\n")}));

    fill(byId("switcher"), switcher(scene));
    fill(byId("notes"), notesOf(scene));
    fill(byId("heads"), make("span"), make("span.stripes", numbers), columnHeads(scene, listing));
    for (const button of byId("views").querySelectorAll("button"))
        button.ariaPressed = String(button.dataset.view === scene.view);
    byId("step-back").hidden = listing.opened.length === 0;
    if (focused)
        document.getElementById(focused)?.focus({preventScroll: true});
    byId("switcher").querySelector("[aria-pressed=true]")?.scrollIntoView({block: "nearest"});
}
