// One file's data, unpacked from what sheet.c wrote. Every verdict and expansion is
// the compiler's; here they are only looked up by line and gathered by target.
"use strict";

/**
 * @typedef {object} Reading One way in which some units read the file.
 * @property {number} version
 * @property {Outcome} outcome
 * @property {Condition[]} entry The conditions around its #include.
 * @property {Place | null} from That #include, if those units read the file more than once.
 * @property {number} turn Which of those times it is, from 1; otherwise 0.
 * @property {number[]} units
 */
/**
 * @typedef {object} SheetData
 * @property {Item[]} pool
 * @property {[[number, number, number[], Place | null, number], Runs][]} readings
 * @property {{isLatin1: boolean, lines: Line[]}[]} versions
 * @property {[units: Runs, partners: Record<number, number[]>][]} courses See sheet.c.
 * @property {Runs} stale
 */

/** A line's state among some readings: LIVE in one, DEAD in one, or both. */
const LIVE = 1, DEAD = 2, PARTLY = 3, UNKNOWN = 4;

class Sheet {
    /**
     * @param {string} name
     * @param {SheetData} data
     * @param {Unit[]} units
     */
    constructor(name, data, units) {
        const pool = this.pool = new Pool(data.pool);

        this.name = name;
        this.versions = data.versions.map(version => version.lines);
        this.isLatin1 = data.versions.map(version => version.isLatin1);
        this.units = units;
        this.courses = data.courses;
        /** @type {Map<number, number>} */
        this.courseOf = new Map(
            data.courses.flatMap(([runs], course) => numbersIn(runs).map(unit => [unit, course])));
        /** @type {Map<string, any>} What has been worked out. */
        this.known = new Map();
        /** @type {Reading[]} */
        this.readings = data.readings.map(([[version, id, entry, from, turn], runs]) => {
            const outcome = pool.outcome(id), units = numbersIn(runs);
            return {version, outcome, entry: entry.map(pool.condition), from, turn, units};
        });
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
        return [...new Set(units)].map(unit => this.units[unit][1]);
    }

    /**
     * Returns which of a rival unit's readings stands against one of a unit's, from 0; or -1.
     * @param {number} unit
     * @param {number} turn
     * @param {number} rival
     */
    partnerOf(unit, turn, rival) {
        const [, partners] = this.courses[this.courseOf.get(unit) ?? -1] ?? [];

        return partners?.[this.courseOf.get(rival) ?? -1]?.[turn] ?? turn;
    }

    /**
     * Tells whether a reading, which may be missing, compiles the line that the route wants live.
     * @param {Reading | undefined} reading
     */
    suitsRoute(reading) {
        return Boolean(route.live && reading &&
                       !this.pool.marks(reading.outcome.dead)[Number(route.live)]);
    }

    /** @param {number} target */
    readingsOf(target) {
        return this.byTarget.get(target) ?? [];
    }

    /**
     * Returns a target's readings, with those of one outcome together; the commonest first.
     * @param {number} target
     * @returns {Reading[]}
     */
    waysOf(target) {
        return obtain(
            this.known, `ways${target}`,
            () => groupAlike(this.readingsOf(target), ({outcome, version}) => [outcome.id, version])
                      .map(alike => ({...alike[0], units: alike.flatMap(each => each.units)}))
                      .sort((a, b) => b.units.length - a.units.length));
    }

    /**
     * Returns the targets, with those together that have the same live lines.
     * @returns {number[][]}
     */
    alikeTargets() {
        /** @param {number} target */
        const lives = target =>
            this.readingsOf(target).map(({version, outcome}) => `${version} ${outcome.dead}`);

        return obtain(
            this.known, "alike",
            () => groupAlike(this.targets,
                             target => [this.stale.has(target), ...new Set(lives(target).sort())]));
    }

    /**
     * Tells whether a condition is an include guard that let the compiler in.
     * @param {Outcome} outcome
     * @param {Condition} condition
     */
    isOpenGuard(outcome, {line, held}) {
        return outcome.guarded && held > 0 && line === this.pool.items[outcome.branches][1][0][1];
    }

    /**
     * Returns the conditions that the compiler tested on its way to a line, outermost first.
     * @param {Reading} reading
     * @param {number} line
     */
    conditionsTo({entry, outcome}, line) {
        const tested = this.pool.conditions(outcome.conditions), found = [];

        for (let at = this.pool.branches(outcome.branches)[line]; at;
             at = at.previous ?? at.parent) {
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
            const dead = this.pool.marks(id);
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
        return obtain(this.known, `macros${version}`, () => {
            const {pool} = this;
            /** @type {Set<string>[]} */
            const names = [];
            /** @type {(first: number, last: number, uses: number) => void} */
            const add = (first, last, uses) => {
                for (let line = first; line <= last; line++)
                    for (const {name} of pool.uses(uses))
                        (names[line] ??= new Set()).add(name);
            };
            const outcomes = this.readings.filter(reading => reading.version === version)
                                 .map(reading => reading.outcome);
            /** @param {"conditions" | "stretches"} list */
            const ids =
                list => [...new Set([...new Set(outcomes.map(outcome => outcome[list]))].flatMap(
                    id => pool.items[id][0]))];
            for (const {first, last, uses} of ids("stretches").map(pool.stretch))
                add(first, last, uses);
            for (const {line, uses} of ids("conditions").map(pool.condition))
                add(line, pool.branches(outcomes[0].branches)[line]?.last ?? line, uses);
            return names;
        });
    }

    /**
     * Returns the lines that the expanded view has for a line of the source.
     * @param {Reading} reading
     * @param {number} line
     * @returns {Line[]}
     */
    expansion({version, outcome}, line) {
        const stretch = this.pool.stretches(outcome.stretches)[line];

        if (!stretch)
            return this.pool.marks(outcome.unchanged)[line] ? [this.versions[version][line - 1]]
                                                            : [];
        const {first, last, lines, numbers} = stretch;
        return lines.filter((_, i) => Math.min(Math.max(numbers[i], first), last) === line);
    }
}
