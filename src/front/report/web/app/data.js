// Loads the data that src/front/report/*.c wrote. A page at file:// may not fetch, so each part is
// a script that calls receive.
"use strict";

/** @typedef {number[]} Runs The first and the last number of each run, by turns. */
/** @typedef {[name: string, line: number]} Place The line is 0 for such as "command line". */
/**
 * @typedef {object} Config
 * @property {string} name
 * @property {string} tree
 * @property {string | null} top The checkout that holds the tree.
 * @property {number} recorded In seconds.
 * @property {boolean} asRecorded The tree was not looked at.
 * @property {string[]} problems
 * @property {string[]} caveats
 * @property {string[]} edited The files that are no longer as recorded.
 * @property {string[]} changedInputs The makefiles and the like that have changed.
 * @property {boolean} failedSince A later run failed, and left this record.
 */
/**
 * @typedef {object} Target One target in one configuration.
 * @property {string} label
 * @property {string} config
 * @property {string | null} path
 * @property {string} role The end of its path that tells it from its configuration's others. Boards
 *     share that even if each builds in a folder of its own. indexNames adds it.
 * @property {string[]} names Others that it goes by.
 * @property {number} units
 * @property {number} stale How many of its units gave no answer.
 */
/** @typedef {[readers: Runs, all: number, some: number, none: number, generated: number]} Tally */
/**
 * @typedef {[name: string, versions: Tally[], stale: number, staleLines: number, script: number]}
 * FileEntry
 */
/**
 * @typedef {object} Overview
 * @property {string} data The folder that has the other parts.
 * @property {number} made
 * @property {string[]} narrowing The options that chose a part of the results.
 * @property {Config[]} configs
 * @property {Target[]} targets
 * @property {number} units
 * @property {FileEntry[]} files
 * @property {{count: number, differing: number, page: number}} macros
 * @property {boolean} hasPatch
 * @property {[place: Place, message: string][]} lint
 * @property {string[]} gaps Why boards of a sweep are missing.
 */
/** @typedef {[source: string, object: string, targets: number[], answered: number]} Unit */

/** @type {Overview} */
let site;
/** @type {Map<string, Promise<any>>} */
const parts = new Map();
/** @type {Map<string, unknown>} */
const received = new Map();

/**
 * @param {string} key
 * @param {unknown} value
 */
function receive(key, value) {
    received.set(key, value);
}

/**
 * Loads one of the two parts whose names are the same in every report, past any cache.
 * @param {"overview" | "current"} key
 */
function loadAfresh(key) {
    return load(key, `${key}.js?${Date.now()}`);
}

/**
 * @param {string} key
 * @returns {Promise<any>}
 */
function load(key, path = `${site.data}/${key}.js`) {
    return obtain(
        parts, key,
        () => new Promise((resolve, reject) => {
            const script = having(make("script"), {src: path});
            script.onload = script.onerror = () => {
                script.remove();
                if (received.has(key))
                    return resolve(received.get(key));
                reject(new Error(`Cannot load ${path}. If the report has been written again, ` +
                                 "reload this page; otherwise run gmpp report."));
            };
            document.head.append(script);
        }));
}

/** @param {Runs} runs */
function numbersIn(runs) {
    const numbers = [];

    for (let i = 0; i < runs.length; i += 2)
        for (let number = runs[i]; number <= runs[i + 1]; number++)
            numbers.push(number);
    return numbers;
}

/**
 * Returns a key's value, making it first if need be.
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} create
 */
function obtain(map, key, create) {
    if (!map.has(key))
        map.set(key, create());
    return /** @type {V} */ (map.get(key));
}

/**
 * Returns the items in groups that are alike: those whose traits have the same JSON.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} traits
 */
function groupAlike(items, traits) {
    /** @type {Map<string, T[]>} */
    const groups = new Map();

    for (const item of items)
        obtain(groups, JSON.stringify(traits(item)), () => []).push(item);
    return [...groups.values()];
}
