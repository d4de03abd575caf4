// Loads the data that src/report/*.c wrote. A page at file:// may not fetch, so each part is a
// script that calls receive.
"use strict";

/** @typedef {number[]} Runs The first and the last number of each run, by turns. */
/** @typedef {[name: string, line: number]} Place The line is 0 for such as "command line". */
/**
 * @typedef {object} Target One target in one configuration.
 * @property {string} label
 * @property {string} config
 * @property {string | null} path
 * @property {number} units
 * @property {number} stale How many of its units gave no answer.
 */
/** @typedef {[readers: Runs, all: number, some: number, none: number, generated: number]} Tally */
/** @typedef {[name: string, versions: Tally[], stale: number]} FileEntry */
/**
 * @typedef {object} Overview
 * @property {string} data The folder that has the other parts.
 * @property {number} made
 * @property {{name: string, tree: string, problems: string[]}[]} configs
 * @property {Target[]} targets
 * @property {number} units
 * @property {FileEntry[]} files
 * @property {{count: number, differing: number, page: number}} macros
 */
/** @typedef {[source: string, object: string, targets: number[]]} Unit */

/** @type {Overview} */
let site;
/** @type {Map<string, number>} */
const fileIndex = new Map();
/** @type {Map<string, number>} */
const targetIndex = new Map();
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
 * @param {string} key
 * @returns {Promise<any>}
 */
function load(key, path = `${site.data}/${key}.js`) {
    const part =
        parts.get(key) ?? new Promise((resolve, reject) => {
            const script = having(make("script"), {src: path});
            script.onload = script.onerror = () => {
                script.remove();
                if (received.has(key))
                    return resolve(received.get(key));
                reject(new Error(`Cannot load ${path}. If the report has been written again, ` +
                                 "reload this page; otherwise run gmpp report."));
            };
            document.head.append(script);
        });
    parts.set(key, part);
    return part;
}

/**
 * Enters a name and returns it, made unique: one in UTF-8 and one in Latin-1 can read alike.
 * @param {Map<string, number>} index
 * @param {string} name
 */
function enterName(index, name) {
    const unique = index.has(name) ? `${name} (${index.size})` : name;

    index.set(unique, index.size);
    return unique;
}

async function loadSite() {
    site = await load("overview", "overview.js");
    for (const file of site.files)
        file[0] = enterName(fileIndex, file[0]);
    for (const target of site.targets)
        target.label = enterName(targetIndex, target.label);
}

/** @param {Runs} runs */
function numbersIn(runs) {
    const numbers = [];

    for (let i = 0; i < runs.length; i += 2)
        for (let number = runs[i]; number <= runs[i + 1]; number++)
            numbers.push(number);
    return numbers;
}

/** @param {number} target */
function labelOf(target) {
    return site.targets[target].label;
}
