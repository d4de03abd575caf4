// One file's data, unpacked from what sheet.c wrote. Every verdict and expansion is the compiler's,
// through view/ and query/; here they are only looked up by line and gathered by target.
"use strict";

/**
 * @typedef {[name: string, parameters: string, body: string | null, place: Place | null,
 *            depth: number, pasted: number]} Use
 * @typedef {[file: string, line: number, text: string, held: number, uses: number[]]} Condition
 * @typedef {[first: number, last: number, lines: Line[], numbers: number[], uses: number[]]}
 * Stretch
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
 * @property {number} branches
 * @property {boolean} guarded
 * @property {number} dead
 * @property {number} unchanged
 * @property {number} conditions
 * @property {number} stretches
 */
/**
 * @typedef {object} Reading One way in which some units read the file.
 * @property {number} version
 * @property {Outcome} outcome
 * @property {Condition[]} entry The conditions around its #include.
 * @property {Place | null} from That #include, if those units read the file more than once.
 * @property {number[]} units
 */
/**
 * @typedef {object} SheetData
 * @property {any[]} pool
 * @property {[[version: number, outcome: number, entry: number[], from: Place | null], Runs][]}
 * readings
 * @property {Line[][]} versions
 * @property {Runs} stale
 */

/** A line's state among some readings: LIVE in one, DEAD in one, or both. */
const LIVE = 1, DEAD = 2, PARTLY = 3, UNKNOWN = 4;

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

class Sheet {
    /**
     * @param {string} name
     * @param {SheetData} data
     * @param {Unit[]} units
     */
    constructor(name, data, units) {
        this.name = name;
        this.pool = data.pool;
        this.versions = data.versions;
        this.units = units;
        /** @type {Map<string, any>} */
        this.unpacked = new Map();
        /** @type {Reading[]} */
        this.readings = data.readings.map(([[version, outcome, entry, from], runs]) => ({
                                              version,
                                              outcome: data.pool[outcome],
                                              entry: entry.map(id => data.pool[id]),
                                              from,
                                              units: numbersIn(runs)
                                          }));
        /** @type {Map<number, Reading[]>} Each target's readings, with only its own units. */
        this.byTarget = new Map();
        for (const reading of this.readings)
            for (const [target, own] of this.sortByTarget(reading.units))
                obtain(this.byTarget, target, () => []).push({...reading, units: own});
        /** The units of each target that read the file, but gave no answer. */
        this.stale = this.sortByTarget(numbersIn(data.stale));
        this.targets =
            [...new Set([...this.byTarget.keys(), ...this.stale.keys()])].sort((a, b) => a - b);
    }

    /** @param {number[]} units */
    sortByTarget(units) {
        /** @type {Map<number, number[]>} */
        const sorted = new Map();

        for (const unit of units)
            for (const target of this.units[unit][2])
                obtain(sorted, target, () => []).push(unit);
        return sorted;
    }

    /** @param {number[]} units */
    unitNames(units) {
        return briefList([...new Set(units)].map(unit => this.units[unit][1]));
    }

    /** @param {number} target */
    readingsOf(target) {
        return this.byTarget.get(target) ?? [];
    }

    /**
     * Returns a target's readings, with those of one outcome together; the commonest first.
     * @param {number} target
     */
    waysOf(target) {
        /** @type {Map<string, Reading>} */
        const ways = new Map();

        for (const reading of this.readingsOf(target)) {
            const key = JSON.stringify([reading.version, reading.outcome]);
            const way = obtain(ways, key, () => ({...reading, units: []}));
            way.units = way.units.concat(reading.units);
        }
        return [...ways.values()].sort((a, b) => b.units.length - a.units.length);
    }

    /**
     * Returns an item of the pool as a table by line.
     * @template T
     * @param {string} kind
     * @param {number} id
     * @param {(item: any, table: T[]) => void} unpack
     * @returns {(T | undefined)[]}
     */
    byLine(kind, id, unpack) {
        return obtain(this.unpacked, kind + id, () => {
            /** @type {T[]} */
            const table = [];
            unpack(this.pool[id], table);
            return table;
        });
    }

    /**
     * @param {number} id Of some runs of lines.
     * @returns {(boolean | undefined)[]}
     */
    marks(id) {
        return this.byLine("marks", id,
                           (runs, table) => numbersIn(runs).forEach(line => table[line] = true));
    }

    /**
     * @param {Outcome} outcome
     * @returns {(Condition | undefined)[]} Those that the compiler tested.
     */
    conditions(outcome) {
        return this.byLine("conditions", outcome.conditions, (ids, table) => {
            for (const id of ids)
                table[this.pool[id][1]] = this.pool[id];
        });
    }

    /**
     * @param {Outcome} outcome
     * @returns {(Stretch | undefined)[]}
     */
    stretches(outcome) {
        return this.byLine("stretches", outcome.stretches, (ids, table) => {
            for (const id of ids)
                for (let line = this.pool[id][0]; line <= this.pool[id][1]; line++)
                    table[line] = this.pool[id];
        });
    }

    /**
     * @param {Outcome} outcome
     * @returns {(Branch | undefined)[]} The innermost that holds each line, or is opened by it.
     */
    branches(outcome) {
        return this.byLine("branches", outcome.branches, (list, table) => {
            for (const [first, line, last, end, group] of list) {
                let previous = line === group ? undefined : table[first - 1];
                while (previous && previous.parent !== table[first])
                    previous = previous.parent;
                /** @type {Branch} */
                const branch = {line, last, previous, parent: table[first]};
                for (let number = first; number <= end; number++)
                    table[number] = branch;
            }
        });
    }

    /**
     * Tells whether a condition is an include guard that let the compiler in.
     * @param {Outcome} outcome
     * @param {Condition} condition
     */
    isOpenGuard(outcome, [, line, , held]) {
        return outcome.guarded && held > 0 && line === this.pool[outcome.branches][0][1];
    }

    /**
     * Returns the conditions that the compiler tested on its way to a line, outermost first.
     * @param {Reading} reading
     * @param {number} line
     */
    conditionsTo({entry, outcome}, line) {
        const tested = this.conditions(outcome), found = [];

        for (let at = this.branches(outcome)[line]; at; at = at.previous ?? at.parent) {
            const condition = tested[at.line];
            if (condition && !this.isOpenGuard(outcome, condition))
                found.push(condition);
        }
        return entry.concat(found.reverse());
    }

    /**
     * Returns each line's state, or 0 throughout if none of the readings is of that version.
     * @param {Reading[]} readings
     * @param {number} version
     * @param {boolean} doubtful A stale unit might compile any line.
     */
    states(readings, version, doubtful) {
        const states = new Uint8Array(this.versions[version].length + 1);
        const own = readings.filter(reading => reading.version === version);

        for (const id of new Set(own.map(reading => reading.outcome.dead))) {
            const dead = this.marks(id);
            for (let line = 1; line < states.length; line++)
                states[line] |= dead[line] ? DEAD : LIVE;
        }
        return doubtful ? states.map(state => state & LIVE ? state : UNKNOWN) : states;
    }

    /**
     * Returns the macros that each line uses in any reading.
     * @param {number} version
     * @returns {(Set<string> | undefined)[]}
     */
    macros(version) {
        return obtain(this.unpacked, `macros${version}`, () => {
            /** @type {Set<string>[]} */
            const names = [];
            /** @type {(first: number, last: number, uses: number[]) => void} */
            const add = (first, last, uses) => {
                for (let line = first; line <= last; line++)
                    for (const use of uses)
                        (names[line] ??= new Set()).add(this.pool[use][0]);
            };
            const outcomes = this.readings.filter(reading => reading.version === version)
                                 .map(reading => reading.outcome);
            /** @type {(list: "conditions" | "stretches") => any[]} */
            const items =
                list => [...new Set([...new Set(outcomes.map(outcome => outcome[list]))].flatMap(
                             id => this.pool[id]))]
                            .map(id => this.pool[id]);
            for (const [first, last, , , uses] of items("stretches"))
                add(first, last, uses);
            for (const [, line, , , uses] of items("conditions"))
                add(line, this.branches(outcomes[0])[line]?.last ?? line, uses);
            return names;
        });
    }

    /**
     * Returns what the expanded view has for a line of the source; [] if nothing.
     * @param {Reading} reading
     * @param {number} line
     * @returns {Line}
     */
    expansion({version, outcome}, line) {
        const stretch = this.stretches(outcome)[line];

        if (!stretch)
            return this.marks(outcome.unchanged)[line] ? this.versions[version][line - 1] : [];
        const [first, last, lines, numbers] = stretch;
        return joinLines(
            lines.filter((_, i) => Math.min(Math.max(numbers[i], first), last) === line));
    }
}

/** @param {Line[]} lines */
function joinLines(lines) {
    return lines.flatMap((line, i) => i > 0 ? ["0\n", ...line] : line);
}
