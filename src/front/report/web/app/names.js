// Finds files and targets by the names that links and people give them, and names them in turn.
"use strict";

/** @type {Map<string, number>} */
const fileIndex = new Map();
/** @type {Map<string, number>} */
const targetIndex = new Map();
/** @type {Map<string, number[]>} The targets of each configuration. */
const configIndex = new Map();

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

/**
 * A label is "app" in a report of one configuration, and "default:app" in one of several. A link
 * from either must work in the other, so "app" also means the first configuration's.
 */
function indexNames() {
    for (const file of site.files)
        file[0] = enterName(fileIndex, file[0]);
    for (const target of site.targets)
        target.label = enterName(targetIndex, target.label);
    site.targets.forEach(({config, path, names}, target) => {
        obtain(configIndex, config, () => []).push(target);
        for (const name of [path ?? config, ...names])
            for (const alias of [`${config}:${name}`, name])
                obtain(targetIndex, alias, () => target);
    });
    for (const own of configIndex.values()) {
        const paths = own.map(target => `/${site.targets[target].path ?? "no target"}`);
        own.forEach((target, i) => site.targets[target].role = shortestEnd(paths[i], paths));
    }
}

/**
 * Returns the fewest last parts of a path in which no other ends. Each starts with "/".
 * @param {string} path
 * @param {string[]} paths
 */
function shortestEnd(path, paths) {
    for (let cut = path.lastIndexOf("/");; cut = path.lastIndexOf("/", cut - 1)) {
        const end = path.slice(cut);
        if (cut === 0 || !paths.some(each => each !== path && each.endsWith(end)))
            return end.slice(1);
    }
}

/**
 * Returns a path as the report would name it: "./a.c", "../a.c" and "/the/tree/a.c" become "a.c".
 * @param {string} path
 */
function shortPath(path) {
    if (fileIndex.has(path))
        return path;
    let clean = path.replace(/\/(\.?\/)+/g, "/");
    for (let before = ""; before !== clean;)
        [before, clean] = [clean, clean.replace(/(^|\/)(?!\.\.?\/)[^/]+\/\.\.\//, "$1")];
    const top =
        [...site.configs.map(each => each.tree), ...site.configs.map(each => each.top)].find(
            folder => folder && clean.startsWith(`${folder}/`));
    return top ? clean.slice(top.length + 1) : clean.replace(/^(\.\.?\/)+/, "");
}

/**
 * Returns a word's test, in either case. A pattern with *, ? or [...] must fit the whole of a name
 * or of its last parts, and other text may be any part.
 * @param {string} word
 */
function patternOf(word) {
    const SIGNS = /\*+|\?|\[!?[^\]]+\]|[\\^$.+()[\]{}|]/g;
    /** @param {string} sign */
    const translate = sign => sign[0] === "*" ? ".*"
                              : sign === "?"  ? "."
                              : sign.length > 1
                                  ? sign.replace(/^\[!/, "[^").replaceAll("\\", "\\\\")
                                  : `\\${sign}`;
    const literal = word.replace(/[\\^$.+()[\]{}|*?]/g, "\\$&");

    try {
        return new RegExp(/[*?[]/.test(word) ? `${literal}|(^|/)${word.replace(SIGNS, translate)}$`
                                             : literal,
                          "is");
    } catch {
        return new RegExp(literal, "is"); // A range such as [z-a].
    }
}

/**
 * Returns the test for a path as it was typed. One that starts higher up fits by its end.
 * @param {string} text
 * @returns {(name: string) => boolean}
 */
function pathTest(text) {
    const path = shortPath(text), pattern = patternOf(path);

    return name => pattern.test(name) || path.endsWith(`/${name}`);
}

/**
 * Returns the test for a filter, any of whose words may fit.
 * @param {string} text
 * @param {(word: string) => (name: string) => boolean} testOf
 * @returns {(name: string) => boolean}
 */
function filterOf(text, testOf = word => RegExp.prototype.test.bind(patternOf(word))) {
    const tests = text.split(/[\s,]+/).filter(Boolean).map(testOf);

    return name => tests.length === 0 || tests.some(test => test(name));
}

/** @param {number} target */
function labelOf(target) {
    return site.targets[target].label;
}

/** @param {string} config */
function targetsOf(config) {
    return configIndex.get(config) ?? [];
}
