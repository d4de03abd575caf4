// Breaks a long expansion into lines that a person can read. Only white space changes.
"use strict";

/** Brackets that hold no more characters than this stay on one line. */
const MOST_INLINE = 48;

/**
 * Returns a line's brackets and separators as pieces of their own, among the rest.
 * @param {Line} line
 */
function splitAtSigns(line) {
    return line.flatMap(piece => piece[0] !== "0" ? [piece]
                                                  : piece.slice(1)
                                                        .split(/([(){};,?]|&&|\|\||(?<= ):(?= ))/)
                                                        .filter(Boolean)
                                                        .map(part => `0${part}`));
}

/**
 * Returns the indices of the brackets that hold too much for one line.
 * @param {Line} pieces
 */
function longBrackets(pieces) {
    const long = new Set(), open = [];
    let at = 0;

    for (const [i, piece] of pieces.entries()) {
        if (/^0[({]$/.test(piece))
            open.push([i, at]);
        const [opener, start] = /^0[)}]$/.test(piece) && open.pop() || [i, at];
        if (at - start > MOST_INLINE)
            long.add(opener).add(i);
        at += piece.length - 1;
    }
    return long;
}

/**
 * A line ends after each statement or argument in long brackets, and before each ?, :, && and ||.
 * @param {Line} line
 */
function layOut(line) {
    const pieces = splitAtSigns(line), long = longBrackets(pieces), brackets = [];
    /** @type {Line} */
    const laid = [];
    let breaks = false, indent = 0, lineIndent = 0;

    if (plainText(line).length <= 60 || plainText(line).includes("\n"))
        return line;
    for (const [i, piece] of pieces.entries()) {
        const sign = piece[0] === "0" ? piece.slice(1) : "";
        const closed = /^[)}]$/.test(sign) ? brackets.pop() : undefined;
        const inLong = brackets.at(-1)?.isLong ?? true;
        indent = closed ? closed.indent : indent;
        breaks ||= (sign === "}" && long.has(i)) || (inLong && /^(\?|:|&&|\|\|)$/.test(sign));
        const text = breaks || laid.length === 0 ? piece.slice(1).trimStart() : piece.slice(1);
        if (!text)
            continue;
        if (breaks && sign !== ";")
            laid.push(`0\n${"  ".repeat(lineIndent = indent)}`);
        laid.push(piece[0] + text);
        breaks = (inLong && /^[;,]$/.test(sign)) || (long.has(i) && /^[{}]$/.test(sign));
        if (/^[({]$/.test(sign)) {
            brackets.push({isLong: long.has(i), indent});
            indent = lineIndent + 1;
        }
    }
    return laid;
}
