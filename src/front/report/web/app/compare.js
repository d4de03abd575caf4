// Compares two targets' texts of a file by the rules of `gmpp diff`: a unit stands against the unit
// with the same source, and a line differs only if the other text, as a whole, lacks it.
"use strict";

/** @typedef {[way: Reading | undefined, otherWay: Reading | undefined]} Meeting */
/**
 * @typedef {{texts: string[], lines: number[]}} View Each line's text, and its line in the file.
 */

/**
 * Returns what counts of a line when it is compared: nothing if it is dead, or a conditional's.
 * @param {Sheet} sheet
 * @param {Reading} way
 * @param {number} line
 * @param {boolean} written
 */
function comparedLines(sheet, way, line, written) {
    const {dead, branches} = way.outcome;

    if (!written)
        return sheet.expansion(way, line);
    return sheet.pool.marks(dead)[line] || sheet.pool.conditionals(branches)[line]
               ? []
               : [sheet.versions[way.version][line - 1]];
}

/**
 * @param {Sheet} sheet
 * @param {Reading | undefined} way
 * @param {boolean} written
 * @returns {View}
 */
function viewOf(sheet, way, written) {
    return obtain(sheet.known, `view ${way?.version} ${way?.outcome.id} ${written}`, () => {
        /** @type {View} */
        const view = {texts: [], lines: []};
        for (let line = 1; way && line <= sheet.versions[way.version].length; line++) {
            for (const text of comparedLines(sheet, way, line, written)) {
                view.texts.push(plainText(text));
                view.lines.push(line);
            }
        }
        return view;
    });
}

/**
 * @param {Sheet} sheet
 * @param {Meeting} meeting
 * @param {boolean} written
 */
function differs(sheet, meeting, written) {
    const [a, b] = meeting.map(way => viewOf(sheet, way, written).texts);
    return a.length !== b.length || a.some((text, i) => text !== b[i]);
}

/**
 * Returns the ways in which each of a target's units reads the file, in turn.
 * @param {Sheet} sheet
 * @param {number} target
 */
function turnsOf(sheet, target) {
    const ways =
        new Map(sheet.waysOf(target).map(way => [`${way.version} ${way.outcome.id}`, way]));
    /** @type {Map<number, (Reading | undefined)[]>} */
    const turns = new Map();

    for (const {version, outcome, turn, units} of sheet.readingsOf(target))
        for (const unit of units)
            obtain(turns, unit, () => [])[Math.max(turn - 1, 0)] =
                ways.get(`${version} ${outcome.id}`);
    return turns;
}

/**
 * Returns the pairs of ways in which two targets' units meet. A reading that the unit's counterpart
 * lacks meets nothing. A unit that has no counterpart meets an equal way, or else the commonest.
 * @param {Sheet} sheet
 * @param {number} target
 * @param {number} other
 * @param {boolean} written
 * @returns {Meeting[]}
 */
function meetingsOf(sheet, target, other, written) {
    const ways = sheet.waysOf(target), rivals = sheet.waysOf(other);

    if (target === other)
        return ways.map((way, i) => [way, ways[i === 0 ? 1 : 0]]);
    const own = turnsOf(sheet, target), theirs = turnsOf(sheet, other);
    /** @type {(way: Reading | undefined, among: Reading[]) => Reading} */
    const standIn = (way, among) =>
        among.find(each => !differs(sheet, [way, each], written)) ?? among[0];
    /** @type {Map<Reading | undefined, Set<Reading | undefined>>} */
    const met = new Map([...ways, undefined].map(way => [way, new Set()]));

    for (const [unit, rival] of counterparts(sheet, [...own.keys()], [...theirs.keys()])) {
        const left = own.get(unit) ?? [], right = theirs.get(rival) ?? [];
        const partners = new Map(left.map((_, turn) => [turn, sheet.partnerOf(unit, turn, rival)]));
        const taken = new Set(partners.values());
        for (const [turn, partner] of partners)
            met.get(left[turn])?.add(rival < 0 ? standIn(left[turn], rivals) : right[partner]);
        for (const way of right.filter((_, turn) => !taken.has(turn)))
            met.get(unit < 0 ? standIn(way, ways) : undefined)?.add(way);
    }
    return [...met].flatMap(
        ([way, all]) => [...all].map(rival => /** @type {Meeting} */ ([way, rival])));
}

/**
 * Pairs units that have one source, first those with one object too. A lone one is paired with -1.
 * @param {Sheet} sheet
 * @param {number[]} own
 * @param {number[]} theirs
 */
function counterparts({units}, own, theirs) {
    const pairs = own.map(unit => [unit, -1]), free = new Set(theirs);

    for (const parts of [2, 1]) {
        /** @param {number} unit */
        const keyOf = unit => units[unit].slice(0, parts).join("\n");
        const queues = new Map(groupAlike([...free], keyOf).map(alike => [keyOf(alike[0]), alike]));
        for (const pair of pairs.filter(([, rival]) => rival < 0))
            free.delete(pair[1] = queues.get(keyOf(pair[0]))?.shift() ?? -1);
    }
    return [...pairs, ...[...free].map(rival => [-1, rival])];
}

/**
 * Returns the targets that one may be compared with: the other readers, itself if it reads the file
 * in several ways, and then those that do not read it.
 * @param {Sheet} sheet
 * @param {number} target
 */
function rivalsOf(sheet, target) {
    return [
        ...sheet.targets.filter(each => each !== target && sheet.byTarget.has(each)),
        ...sheet.waysOf(target).length > 1 ? [target] : [],
        ...[...site.targets.keys()].filter(each => !sheet.targets.includes(each)),
    ];
}

/**
 * Completes a scene with the two sides. What the route leaves open is chosen to show a difference.
 * @param {Scene} scene
 * @param {number} target
 */
function chooseSides(scene, target) {
    const {sheet, written} = scene, rivals = rivalsOf(sheet, target);
    /** @param {number} other */
    const differing = other =>
        meetingsOf(sheet, target, other, written).filter(each => differs(sheet, each, written));
    const other = rivals.find(each => each === targetIndex.get(route.other ?? "")) ??
                  rivals.find(each => each !== target && sheet.byTarget.has(each) &&
                                      differing(each).length > 0) ??
                  rivals[0];

    if (other === undefined)
        return;
    const way = sheet.waysOf(target)[Number(route.way) - 1];
    const otherWay = sheet.waysOf(other)[Number(route.otherWay) - 1];
    const meetings =
        [...scene.differing = differing(other), ...meetingsOf(sheet, target, other, written)];
    const meeting = meetings.find(each => route.way && route.otherWay && each[0] === way &&
                                          each[1] === otherWay) ??
                    meetings.find(each => way        ? each[0] === way
                                          : otherWay ? each[1] === otherWay
                                                     : sheet.suitsRoute(each[0])) ??
                    meetings[0];
    const shown = meeting[0] ?? meeting[1];
    Object.assign(scene, {
        other,
        way: meeting[0],
        otherWay: otherWay ?? meeting[1],
        readings: [shown],
        version: shown?.version
    });
}

/**
 * Returns the file's lines that differ, for each side.
 * @param {View[]} views
 */
function changedLines(views) {
    const changed = views.map(({texts}) => new Set(texts.keys()));
    const common = commonLines(views[0].texts, views[1].texts);

    for (const pair of common)
        pair.forEach((index, side) => changed[side].delete(index));
    const lines = views.map(
        (view, side) => new Map([...changed[side]].map(index => [view.lines[index], index])));
    // Of two equal lines, such as "}", the one to mark is the one with no twin across from it.
    for (const pair of common) {
        views.forEach((view, side) => {
            const across = views[1 - side].lines[pair[1 - side]], twin = lines[side].get(across);
            if (twin === undefined || view.texts[twin] !== view.texts[pair[side]] ||
                across === view.lines[pair[side]])
                return;
            lines[side].delete(across);
            lines[side].set(view.lines[pair[side]], pair[side]);
            pair[side] = twin;
        });
    }
    return lines.map(each => new Set(each.keys()));
}

/**
 * @param {Scene} scene
 * @param {Reading} way
 * @param {number} line
 * @param {Line} rival What it is to be marked against; [] for nothing.
 */
function comparedCell({sheet, written}, way, line, rival) {
    const lines = comparedLines(sheet, way, line, written), text = joinLines(lines);
    const expanded = !written && Boolean(sheet.pool.stretches(way.outcome.stretches)[line]);
    const cell = expanded ? addCode(make("code.changed"), text) : sourceCell(sheet, way, line);

    if (text.length > 0 && rival.length > 0) {
        const [head, middle, tail] = cutAtDifference(text, rival);
        addCode(fill(cell), head).append(addCode(make("mark"), middle));
        addCode(cell, tail);
    }
    cell.classList.toggle("dead", Boolean(sheet.pool.marks(way.outcome.dead)[line]));
    cell.classList.toggle("aside", !expanded && lines.length === 0);
    return cell;
}

/**
 * Returns the rows of a comparison. They follow the file's lines, dead ones too.
 * @param {Scene} scene
 * @returns {RowContent[]}
 */
function comparedRows(scene) {
    const {sheet, way, other, otherWay, written} = scene, ways = [way, otherWay];
    const views = ways.map(each => viewOf(sheet, other === undefined ? way : each, written));
    const changed = changedLines(views);
    const [left, right] = ways.map(each => each ? sheet.versions[each.version] : []);

    return pairLines(left, right).map(lines => {
        const marked = lines.map((line, side) => changed[side].has(line));
        const texts = ways.map((each, side) =>
                                   each && marked[0] && marked[1]
                                       ? joinLines(comparedLines(sheet, each, lines[side], written))
                                       : []);
        const cells =
            ways.map((each, side) => each && lines[side]
                                         ? comparedCell(scene, each, lines[side], texts[1 - side])
                                         : make("code.padding"));
        cells.forEach((cell, side) =>
                          cell.classList.toggle(side ? "added" : "removed", marked[side]));
        return [lines[way ? 0 : 1], cells, marked[0] || marked[1]];
    });
}
