// The rows of a file's listing: a number, the gutter, and the code in one column or two.
"use strict";

/**
 * @typedef {object} Scene What the route asks of a file.
 * @property {Sheet} sheet
 * @property {string} view
 * @property {number} version
 * @property {number | undefined} target
 * @property {Reading[]} readings Those that decide what is dimmed.
 * @property {boolean} doubtful Stale units would have had a say in that.
 * @property {Reading | undefined} way The target's one reading, if it has one or one is chosen.
 * @property {number | undefined} other
 * @property {Reading | undefined} otherWay None if the other target does not read the file.
 * @property {Meeting[]} differing The pairs of their ways that differ.
 * @property {boolean} written
 */
/**
 * @typedef {object} Listing
 * @property {HTMLElement[]} rows By line number.
 * @property {number[]} stops The lines of the conditions, expansions or differences.
 * @property {Uint8Array[]} columns The gutter's states, for each of its stripes.
 * @property {number[]} opened The lines that show open calls.
 */
/**
 * @typedef {[line: number, cells: HTMLElement[], notable: boolean]} RowContent
 * The keys n and p stop at a notable row.
 */

/** Past this many targets, those that are alike share a stripe, and a menu offers them all. */
const MOST_BUTTONS = 9;
/** The browser lays out only the blocks of rows that are in sight. */
const ROWS_A_BLOCK = 100;
const STATE_WORDS = ["has another text of this file", "live", "dead", "partly live", "unknown"];

/**
 * Returns the targets of each of the gutter's stripes.
 * @param {Sheet} sheet
 */
function stripesOf(sheet) {
    return sheet.targets.length > MOST_BUTTONS ? sheet.alikeTargets()
                                               : sheet.targets.map(target => [target]);
}

/**
 * Returns a row's first column.
 * @param {HTMLElement} row
 */
function codeIn(row) {
    return /** @type {HTMLElement} */ (row.children[2]);
}

/**
 * Returns the gutter for a line as a CSS image.
 * @param {number[]} states
 */
function gutterImage(states) {
    const inAll = states.every(state => !state || state === LIVE || state === PARTLY);
    const inNone = states.every(state => !state || state === DEAD);
    const colours =
        ["clear", inAll ? "all" : "some", inNone ? "nowhere" : "off", "part", "unknown"];
    const stripes =
        states.map((state, i) => `var(--${colours[state]}) calc(${i} * var(--stripe)) ` +
                                 `calc(${i + 1} * var(--stripe))`);

    return `linear-gradient(to right, ${stripes.join(", ")})`;
}

/**
 * Returns a line with its macros marked, and a condition as something to click.
 * @param {Sheet} sheet
 * @param {Reading} reading
 * @param {number} line
 */
function sourceCell(sheet, {version, outcome}, line) {
    const opens = line <= (sheet.pool.branches(outcome.branches)[line]?.last ?? 0);

    return addCode(make(opens ? "code.condition" : "code"), sheet.versions[version][line - 1],
                   sheet.macros(version)[line]);
}

/**
 * @param {Sheet} sheet
 * @param {Reading} way
 * @param {number} line
 */
function expansionCell(sheet, way, line) {
    const stretch = sheet.pool.stretches(way.outcome.stretches)[line];
    const vanishes = stretch?.first === line && stretch.lines.length === 0;

    return addCode(make(vanishes  ? "code.changed.vanishes"
                        : stretch ? "code.changed"
                                  : "code.same"),
                   joinLines(sheet.expansion(way, line)));
}

/**
 * @param {Scene} scene
 * @returns {RowContent[]}
 */
function rowContents(scene) {
    const {sheet, version, view, way} = scene, lines = sheet.versions[version];
    const any = way ?? sheet.readings.filter(reading => reading.version === version)[0];

    if (view === "compare")
        return comparedRows(scene);
    return lines.map((_, i) => {
        const line = i + 1, source = sourceCell(sheet, any, line);
        if (view === "expansion" && way)
            return [
                line, [source, expansionCell(sheet, way, line)],
                sheet.pool.stretches(way.outcome.stretches)[line]?.first === line
            ];
        return [line, [source], sheet.pool.branches(any.outcome.branches)[line]?.line === line];
    });
}

/**
 * Fills an element with a scene's rows.
 * @param {HTMLElement} parent
 * @param {Scene} scene
 * @returns {Listing}
 */
function buildRows(parent, scene) {
    const {sheet, version} = scene, contents = rowContents(scene);
    const columns = stripesOf(sheet).map(
        ([target]) => sheet.states(sheet.readingsOf(target), version, sheet.stale.has(target)));
    /** @type {Map<string, HTMLElement>} */
    const gutters = new Map();
    /** @type {HTMLElement[]} */
    const rows = [];
    /** @type {HTMLElement[]} */
    const blocks = [];
    /** @type {number[]} */
    const stops = [];

    contents.forEach(([line, cells, notable], i) => {
        const states = columns.map(column => column[line] * Math.sign(line));
        const gutter = obtain(gutters, states.join(""), () => {
            const model = having(make("span.gutter"), {"data-states": states.join("")});
            model.style.backgroundImage = gutterImage(states);
            return model;
        });
        const number =
            line ? having(make("a.line"), {tabindex: -1, "data-line": line}) : make("span");
        const row = make(notable ? "div.row.notable" : "div.row");
        row.append(number, gutter.cloneNode(), ...cells);
        if (i % ROWS_A_BLOCK === 0) {
            blocks.push(make("div.block"));
            blocks[blocks.length - 1].style.setProperty(
                "--rows", String(Math.min(ROWS_A_BLOCK, contents.length - i)));
        }
        blocks[blocks.length - 1].append(row);
        if (line)
            rows[line] = row;
        if (notable && !(scene.view === "compare" && contents[i - 1]?.[2]))
            stops.push(line || Math.max(rows.length - 1, 1));
    });
    fill(parent, blocks);
    return {rows, stops, columns, opened: []};
}

/**
 * Returns what became of a line's condition in some readings; "" if none tested it.
 * @param {Sheet} sheet
 * @param {Outcome[]} outcomes
 * @param {number} line
 */
function verdictAt(sheet, outcomes, line) {
    const verdicts = new Set();

    for (const outcome of outcomes) {
        const condition = sheet.pool.conditions(outcome.conditions)[line];
        if (condition && condition.text !== "#else" && !sheet.isOpenGuard(outcome, condition))
            verdicts.add(condition.held ? "true" : "false");
    }
    return verdicts.size > 1 ? "varies" : [...verdicts].join();
}

/**
 * Dims the lines that are dead in a scene. It makes no element, so it is quick in any file.
 * @param {Listing} listing
 * @param {Scene} scene
 */
function dimRows({rows}, {sheet, readings, version, doubtful}) {
    const states = sheet.states(readings, version, doubtful);
    const own = readings.filter(reading => reading.version === version);
    const outcomes = [...new Map(own.map(({outcome}) => [outcome.conditions, outcome])).values()];

    rows.forEach((row, line) => {
        const cell = codeIn(row);
        cell.classList.toggle("dead", states[line] === DEAD);
        cell.classList.toggle("unknown", states[line] === UNKNOWN);
        if (cell.classList.contains("condition"))
            cell.dataset.verdict = doubtful ? "" : verdictAt(sheet, outcomes, line);
    });
}
