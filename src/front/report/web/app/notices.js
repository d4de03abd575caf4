// What the reader must know of the records: what they lack, and what has changed since.
"use strict";

function staleTag() {
    return make("span.tag.stale", "stale");
}

/** @param {string} file */
function isEdited(file) {
    return site.configs.some(config => config.edited.includes(file));
}

/**
 * Returns a notice for each different thing that is to be said of some configurations.
 * @template T
 * @param {(config: Config) => T[]} facts None, if nothing is.
 * @param {(names: HTMLElement, facts: T[]) => HTMLElement} notice
 */
function configNotices(facts, notice) {
    return groupAlike(site.configs.filter(config => facts(config).length > 0), facts)
        .map(configs =>
                 notice(nameList(configs.map(config => config.name), "board"), facts(configs[0])));
}

/** @param {Child[]} items */
function bullets(items) {
    return make("ul", items.map(item => make("li", item)));
}

/**
 * Returns the notices that make any answer doubtful.
 * @param {boolean} inFull With each run's messages.
 */
function doubtNotices(inFull) {
    return [
        ...(site.gaps.length > 0 ? [make("div.notice", make("b", "Some boards are missing. "),
                                         "A line that seems dead may be live on one of them.",
                                         inFull && bullets(site.gaps))]
                                 : []),
        ...configNotices(({problems}) => inFull ? problems : problems.slice(0, 1).map(() => ""),
                         (names, problems) => make(
                             "div.notice", make("b", "The run of ", names, " was incomplete. "),
                             "A line that seems dead may belong to a unit that is missing.",
                             inFull && bullets(problems))),
        ...configNotices(({failedSince}) => failedSince ? [""] : [],
                         names =>
                             make("p.notice", make("b", "The last run of ", names, " failed. "),
                                  "These results are from the one before.")),
        ...configNotices(
            ({changedInputs}) => changedInputs,
            (names, inputs) => make(
                "p.notice",
                make("b", nameList(inputs, "file"), inputs.length > 1 ? " have" : " has",
                     " changed since the run of ", names, ". "),
                "Flags, units and generated files are still as recorded. Run gmpp update, and then gmpp report.")),
    ];
}

function overviewNotices() {
    const edited = [...new Set(site.configs.flatMap(config => config.edited))].sort();
    const links = edited.flatMap(
        (file, i) => [i > 0 && ", ", fileIndex.has(file) ? linkTo({file}, file) : file]);

    return [
        site.targets.some(target => target.stale > 0) &&
            make(
                "p.notice", make("b", "Some results are stale. "),
                "Some units cannot be preprocessed now, so they gave no answer. gmpp report printed the reason."),
        ...doubtNotices(true),
        edited.length > 0 &&
            make("div.note.edited", "The report takes in what has changed since the run: ",
                 edited.length > 12
                     ? make("details", make("summary", counted(edited.length, "file")), links)
                     : links),
        ...configNotices(({caveats}) => caveats,
                         (names, caveats) =>
                             make("div.note.caveats", "The run of ", names,
                                  " could not be sure of everything:", bullets(caveats))),
    ];
}

/**
 * Returns what `gmpp lint` finds, in one file or in all.
 * @param {string} [file]
 */
function lintFindings(file) {
    return firstFew(
        site.lint.filter(([[name]]) => !file || name === file)
            .map(([place, message]) => make("div.finding", placeLink(place, []), ` ${message}`)),
        "finding");
}

/** Returns what says that the report is not of all the results, or not of the tree. */
function scopeTags() {
    return [
        site.narrowing.length > 0 && having(make("span.tag", `only ${site.narrowing.join(" ")}`), {
            title:
                "The report was written with these options. \"All targets\" means those that they chose."
        }),
        site.configs.some(config => config.asRecorded) &&
            having(make("span.tag", "as recorded"),
                   {title: "Edits since the run are not taken in."}),
    ];
}

/** Returns when the records were made, and when the tree was looked at. */
function dateLines() {
    const dates = new Intl.DateTimeFormat(undefined, {dateStyle: "medium", timeStyle: "short"});
    const times = site.configs.map(config => config.recorded * 1000);

    return [
        make("div", `Recorded ${dates.formatRange(Math.min(...times), Math.max(...times))}`),
        make("div", `Report written ${dates.format(site.made * 1000)}`),
    ];
}
