// A column of the macro table: a target or a whole configuration, and a macro's values in it.
"use strict";

/** @typedef {{value: string | null, place: Place, units: Runs}} Definition null is an #undef. */
/** @typedef {{name: string, definitions: Definition[]}} MacroRow */
/** @typedef {{value: string | null | undefined, units: number}} Share undefined is unknown. */

/**
 * Returns the CONFIG of "CONFIG:*", or "".
 * @param {string} key
 */
function configIn(key) {
    return key.endsWith(":*") ? key.slice(0, -2) : "";
}

class Column {
    /** @type {Map<string, Column>} */
    static #made = new Map();

    /**
     * Returns the column for a target's label or for "CONFIG:*", if the report has it.
     * @param {string} key
     * @param {Unit[]} units
     */
    static named(key, units) {
        const target = targetIndex.get(key),
              targets = target === undefined ? targetsOf(configIn(key)) : [target];
        return targets.length > 0 ? obtain(Column.#made, key, () => new Column(key, targets, units))
                                  : undefined;
    }

    /**
     * @param {string} key
     * @param {number[]} targets
     * @param {Unit[]} units
     */
    constructor(key, targets, units) {
        this.key = key;
        this.targets = targets;
        this.size = this.unknown = 0;
        /** For each unit of the report, how many of this column's come before it. */
        this.before = new Uint32Array(units.length + 1);
        units.forEach(([, , own, answered], unit) => {
            const has = Number(own.some(target => targets.includes(target)));
            this.before[unit + 1] = this.size += has;
            this.unknown += answered ? 0 : has;
        });
    }

    /**
     * Returns how many of its units end with a definition.
     * @param {Definition} definition
     */
    count({units}) {
        let count = 0;

        for (let i = 0; i < units.length; i += 2)
            count += this.before[units[i + 1] + 1] - this.before[units[i]];
        return count;
    }

    /**
     * Returns a macro's values, the commonest first. It is undefined only if no unit defines it.
     * @param {MacroRow} row
     * @returns {Share[]}
     */
    shares({definitions}) {
        const shares =
            groupAlike(definitions.filter(each => each.value !== null), each => each.value)
                .map(alike => ({
                         value: alike[0].value,
                         units: alike.reduce((sum, each) => sum + this.count(each), 0)
                     }))
                .filter(share => share.units > 0)
                .sort((a, b) => b.units - a.units);

        return [
            ...shares.length > 0 ? shares : [{value: null, units: this.size - this.unknown}],
            {value: undefined, units: this.unknown},
        ].filter(share => share.units > 0);
    }

    /**
     * Returns a macro's values whatever their shares, as a text to compare.
     * @param {MacroRow} row
     */
    values(row) {
        return JSON.stringify(
            this.shares(row).map(({value}) => JSON.stringify([value === undefined, value])).sort());
    }

    /**
     * Returns the same, with whether each value is that of all its units.
     * @param {MacroRow} row
     */
    likeness(row) {
        return [this.values(row), this.shares(row)[0]?.units === this.size];
    }
}
