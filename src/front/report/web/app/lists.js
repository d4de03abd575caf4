// Names many things in few words. What is left out is in a list that opens, and can be copied.
"use strict";

/**
 * Returns a summary that opens to some names, one on a line.
 * @param {Child[]} summary
 * @param {string[]} names
 */
function folding(summary, names) {
    const list = having(make("div"), {tabindex: 0}), head = make("summary", summary);

    head.onclick = () => fill(list, names.join("\n"));
    return make("details.names", head, list);
}

/**
 * @param {string[]} names
 * @param {string} noun
 */
function nameList(names, noun) {
    return names.length <= 4 ? make("span", names.join(", "))
                             : folding(
                                   [
                                       `${names.slice(0, 3).join(", ")} and `,
                                       counted(names.length - 3, `more ${noun}`)
                                   ],
                                   names);
}

/**
 * Returns the names of some targets, and what kind of name they are. A board stands for all of its
 * targets, and for those that `shared` names, if the boards have only such.
 * @param {number[]} targets
 */
function namesOf(targets) {
    const boards = groupAlike(targets, target => site.targets[target].config);
    /** @param {number[]} own */
    const configOf = own => site.targets[own[0]].config;
    /** @param {number[]} own */
    const isWhole = own => own.length === targetsOf(configOf(own)).length;
    /** @param {number[]} own */
    const rolesOf = own => own.map(target => site.targets[target].role).join(", ");

    if (site.configs.length === 1 || (boards.length === 1 && !isWhole(targets)))
        return {names: targets.map(labelOf), noun: "target", shared: ""};
    const shared = !boards.every(isWhole) && groupAlike(boards, rolesOf).length === 1
                       ? rolesOf(boards[0])
                       : "";
    return {
        names: boards.map(own => shared || isWhole(own) ? configOf(own)
                                                        : `${configOf(own)} (${rolesOf(own)})`),
        noun: "board",
        shared
    };
}

/** @param {number[]} targets */
function targetList(targets) {
    const {names, noun, shared} = namesOf(targets);

    return make("span", nameList(names, noun), shared && make("span.quiet", ` (${shared})`));
}

/**
 * Returns what follows the name of the first of some targets that are alike.
 * @param {number[]} targets
 */
function alikeList(targets) {
    const {names, noun} = namesOf(targets);

    return targets.length > 1 &&
           folding(
               [
                   "and ", names.length > 1 ? counted(names.length - 1, `more ${noun}`)
                                            : counted(targets.length - 1, "more target")
               ],
               targets.map(labelOf));
}

/**
 * Returns a target's label, with stress on what tells it from the others.
 * @param {number} target
 */
function targetName(target) {
    const {label, config, role} = site.targets[target];

    return site.targets.some(each => each.role === role && each.config !== config) &&
                   label.startsWith(`${config}:`)
               ? make("span.path", make("span", config),
                      make("span.quiet", label.slice(config.length)))
               : pathName(label, /[^/:]*$/);
}

/**
 * Returns some elements, of which only the first few show until the rest are asked for.
 * @param {HTMLElement[]} items
 * @param {string} noun
 */
function firstFew(items, noun) {
    return items.length <= 4 ? items : [
        ...items.slice(0, 3),
        make("details", make("summary", counted(items.length - 3, `more ${noun}`)), items.slice(3))
    ];
}
