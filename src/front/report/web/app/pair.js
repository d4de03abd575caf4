// Sets two texts side by side.
"use strict";

/** A search that has needed this many edits settles for its best path, and goes on from there. */
const MOST_EDITS = 2000;

/**
 * @typedef {{i: number, j: number, run: number, before?: Path}} Path It ends in a run of matches.
 */

/**
 * Myers's search: for each number of edits in turn, the path that gets furthest on each diagonal.
 * @param {string[]} a
 * @param {string[]} b
 * @param {Path} start
 */
function searchFrom(a, b, start) {
    /** @type {(i: number, j: number, before: Path) => Path | undefined} */
    const follow = (i, j, before) => {
        let run = 0;
        if (i > a.length || j > b.length)
            return undefined;
        while (i + run < a.length && a[i + run] === b[j + run])
            run++;
        return {i: i + run, j: j + run, run, before: before.run ? before : before.before};
    };
    let paths = [follow(start.i, start.j, start)], best = paths[0] ?? start;

    while (paths.length <= MOST_EDITS && best.i + best.j < a.length + b.length) {
        paths = [...paths, undefined].map((above, k) => {
            const left = paths[k - 1];
            return left && left.i < a.length && (!above || left.i >= above.i)
                       ? follow(left.i + 1, left.j, left)
                       : above && follow(above.i, above.j + 1, above);
        });
        for (const path of paths)
            best = path && path.i + path.j > best.i + best.j ? path : best;
    }
    return best;
}

/**
 * Returns the indices of the lines that two lists have in common, as many as can be, in order.
 * Lines that only one list has can match nothing, so they are set aside first.
 * @param {string[]} a
 * @param {string[]} b
 */
function commonLines(a, b) {
    const [inA, inB] = [[a, b], [b, a]].map(([own, other]) => {
        const others = new Set(other);
        return [...own.keys()].filter(i => others.has(own[i]));
    });
    const keptA = inA.map(i => a[i]), keptB = inB.map(j => b[j]), common = [];
    /** @type {Path | undefined} */
    let path = {i: 0, j: 0, run: 0};

    while (path.i < keptA.length && path.j < keptB.length)
        path = searchFrom(keptA, keptB, path);
    for (; path; path = path.before)
        for (let back = 1; back <= path.run; back++)
            common.push([inA[path.i - back], inB[path.j - back]]);
    return common.reverse();
}

/**
 * Returns how many items two lists share at their start and, of the rest, at their end.
 * @param {ArrayLike<string>} a
 * @param {ArrayLike<string>} b
 */
function sharedEnds(a, b) {
    const shorter = Math.min(a.length, b.length);
    let head = 0, tail = 0;

    while (head < shorter && a[head] === b[head])
        head++;
    while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail])
        tail++;
    return [head, tail];
}

/**
 * Returns the line numbers of two texts, a pair for each row; 0 where a side has no line.
 * @param {Line[]} left
 * @param {Line[]} right
 */
function pairLines(left, right) {
    const common = left === right ? [] : commonLines(left.map(plainText), right.map(plainText));
    const pairs = [];
    let i = 0, j = 0;

    for (const [endA, endB] of [...common, [left.length, right.length]])
        while (i < endA || j < endB)
            pairs.push([i < endA ? ++i : 0, j < endB ? ++j : 0]);
    return pairs;
}

/**
 * Cuts a line into what comes before its difference from another, that, and what follows.
 * @param {Line} line
 * @param {Line} other
 */
function cutAtDifference(line, other) {
    /** @param {Line} pieces */
    const words = pieces => pieces.flatMap(
        piece => (piece.slice(1).match(/\w+|[^]/gu) ?? []).map(word => piece[0] + word));
    /** @param {Line} pieces */
    const rejoin = pieces => pieces.reduce((joined, piece) => {
        if (joined.at(-1)?.[0] === piece[0])
            joined[joined.length - 1] += piece.slice(1);
        else
            joined.push(piece);
        return joined;
    }, /** @type {Line} */ ([]));
    const own = words(line), [head, tail] = sharedEnds(own, words(other)), end = own.length - tail;

    return [own.slice(0, head), own.slice(head, end), own.slice(end)].map(rejoin);
}
