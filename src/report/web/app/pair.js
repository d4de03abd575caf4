// Sets two texts side by side.
"use strict";

/** Past this many pairs of lines to weigh, lines are paired by their position. */
const MOST_PAIRS = 1 << 24;

/**
 * Returns the indices of the lines that two lists have in common, as many as can be, in order.
 * @param {string[]} a
 * @param {string[]} b
 */
function commonLines(a, b) {
    /** @type {[number, number][]} */
    const common = [];
    const width = b.length + 1;

    if (a.length * b.length > MOST_PAIRS)
        return common;
    const most = new Uint16Array((a.length + 1) * width);
    for (let i = a.length; i-- > 0;)
        for (let j = b.length, at = i * width + j - 1; j-- > 0; at--)
            most[at] =
                a[i] === b[j] ? most[at + width + 1] + 1 : Math.max(most[at + width], most[at + 1]);
    for (let i = 0, j = 0; i < a.length && j < b.length;) {
        if (a[i] === b[j])
            common.push([i++, j++]);
        else if (most[(i + 1) * width + j] >= most[i * width + j + 1])
            i++;
        else
            j++;
    }
    return common;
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
    const a = left.map(plainText), b = right.map(plainText), [head, tail] = sharedEnds(a, b);
    const middle = commonLines(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
    const anchors = [
        ...middle.map(([i, j]) => [i + head, j + head]),
        [a.length - tail, b.length - tail],
        [a.length, b.length],
    ];
    const pairs = [];
    let i = 0, j = 0;

    for (const [endA, endB] of anchors)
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
