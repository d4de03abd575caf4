// The items of a file's pool, as outcome.c wrote them, and their tables by line.
"use strict";

/** @typedef {[links: number[], ...fields: any[]]} Item One of the pool; see pool.h. */
/**
 * @typedef {object} Use A macro that a condition or a line went through.
 * @property {string} name
 * @property {string} parameters
 * @property {string | null} body
 * @property {Place | null} place
 * @property {string | null} value
 * @property {number} depth
 * @property {boolean} pasted
 */
/**
 * @typedef {object} Condition
 * @property {string} file
 * @property {number} line
 * @property {string} text
 * @property {number} held
 * @property {string | null} values The text with a number for each macro.
 * @property {number} uses
 */
/** @typedef {{start: number, end: number, opening: number}} Call Offsets into a text. */
/** @typedef {{line: Line, calls: Call[], value: string | null}} Opening See outcome.c. */
/**
 * @typedef {object} Stretch Lines that the preprocessor changed.
 * @property {number} first
 * @property {number} last
 * @property {Line[]} lines What they became.
 * @property {number[]} numbers The source line of each of those.
 * @property {number} uses
 * @property {Call[]} calls
 * @property {string | null} refusal Why its macros are not known.
 */
/**
 * @typedef {object} Branch
 * @property {number} line That of its directive's #.
 * @property {number} last That directive's last line.
 * @property {Branch | undefined} previous The one before it in its conditional.
 * @property {Branch | undefined} parent
 */
/**
 * @typedef {object} Outcome What became of each line. Numbers are indices in the pool.
 * @property {number} id
 * @property {number} branches
 * @property {number} dead
 * @property {number} unchanged
 * @property {number} conditions
 * @property {number} constants
 * @property {number} stretches
 * @property {boolean} guarded
 */

/**
 * @param {number[]} openings
 * @param {number[]} offsets
 * @returns {Call[]}
 */
function callsOf(openings, offsets) {
    return openings.map((opening, i) =>
                            ({start: offsets[2 * i], end: offsets[2 * i + 1], opening}));
}

/** A file's pool, whose items are unpacked when first needed, and only once. */
class Pool {
    /** @param {Item[]} items */
    constructor(items) {
        this.items = items;
        /** @type {Map<string, any>} */
        this.unpacked = new Map();
    }

    /**
     * @template T
     * @param {string} kind
     * @param {number} id
     * @param {(links: number[], ...fields: any[]) => T} unpack
     * @returns {T}
     */
    as(kind, id, unpack) {
        return obtain(this.unpacked, kind + id, () => unpack(...this.items[id]));
    }

    /** @type {(id: number) => Outcome} */
    outcome = id =>
        this.as("outcome", id,
                ([branches, dead, unchanged, conditions, constants, stretches], guarded) =>
                    ({id, branches, dead, unchanged, conditions, constants, stretches, guarded}));

    /** @type {(id: number) => Use[]} */
    uses = id => this.as("uses", id, (macros, stands) => macros.map((macro, i) => {
                     const [, name, parameters, body, place, value] = this.items[macro];
                     return {
                         name,
                         parameters,
                         body,
                         place,
                         value,
                         depth: stands[i] >> 1,
                         pasted: stands[i] % 2 > 0
                     };
                 }));

    /** @type {(id: number) => Condition} */
    condition = id => this.as("condition", id,
                              ([uses], file, line, text, held, values) =>
                                  ({file, line, text, held, values, uses}));

    /** @type {(id: number) => Stretch} */
    stretch = id =>
        this.as("stretch", id,
                ([uses, ...openings], first, last, lines, numbers, offsets, refusal) => {
                    return {
                        first,
                        last,
                        lines,
                        numbers,
                        uses,
                        calls: callsOf(openings, offsets),
                        refusal
                    };
                });

    /** @type {(id: number) => Opening} */
    opening = id => this.as("opening", id, (openings, lines, offsets, value) => {
                        return {line: joinLines(lines), calls: callsOf(openings, offsets), value};
                    });

    /**
     * Returns an item as a table by line.
     * @template T
     * @param {string} kind
     * @param {number} id
     * @param {(enter: (first: number, last: number, value: T) => void, table: T[]) => void} unpack
     * @returns {(T | undefined)[]}
     */
    byLine(kind, id, unpack) {
        return this.as(kind, id, () => {
                   /** @type {T[]} */
                   const table = [];
                   unpack((first, last, value) => {
                       for (let line = first; line <= last; line++)
                           table[line] = value;
                   }, table);
                   return table;
               });
    }

    /** @type {(id: number) => (boolean | undefined)[]} From some runs of lines. */
    marks = id => this.byLine("marks", id, enter => {
        for (const line of numbersIn(this.items[id][1]))
            enter(line, line, true);
    });

    /** @type {(id: number) => (Condition | undefined)[]} */
    conditions = id => this.byLine("conditions", id, enter => {
        for (const condition of this.items[id][0].map(this.condition))
            enter(condition.line, condition.line, condition);
    });

    /** @type {(id: number) => (Stretch | undefined)[]} */
    stretches = id => this.byLine("stretches", id, enter => {
        for (const stretch of this.items[id][0].map(this.stretch))
            enter(stretch.first, stretch.last, stretch);
    });

    /**
     * @type {(id: number) => (Branch | undefined)[]} The innermost that holds or opens at a line.
     */
    branches = id => this.byLine("branches", id, (enter, /** @type {Branch[]} */ table) => {
        for (const [first, line, last, end, , group] of this.items[id][1]) {
            let previous = line === group ? undefined : table[first - 1];
            while (previous && previous.parent !== table[first])
                previous = previous.parent;
            enter(first, end, {line, last, previous, parent: table[first]});
        }
    });

    /**
     * @type {(id: number) => (boolean | undefined)[]} From the branches: the lines of #if to
     *     #endif.
     */
    conditionals = id => this.byLine("conditionals", id, enter => {
        for (const [first, , last, end, closing] of this.items[id][1]) {
            enter(first, last, true);
            enter(end + 1, closing, true);
        }
    });
}
