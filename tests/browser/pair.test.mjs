// How two texts are set side by side. This needs no browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import {test} from "node:test";
import vm from "node:vm";

for (const name of ["dom", "pair"])
    vm.runInThisContext(
        fs.readFileSync(new URL(`../../src/report/web/app/${name}.js`, import.meta.url), "utf8"));

/** The length of the longest common subsequence, by its definition. */
function longest(a, b) {
    return !a || !b        ? 0
           : a[0] === b[0] ? 1 + longest(a.slice(1), b.slice(1))
                           : Math.max(longest(a.slice(1), b), longest(a, b.slice(1)));
}

test("any two short texts have every line once, in order, and all that can be matched", () => {
    const texts = [""];
    for (const text of texts)
        if (text.length < 4)
            texts.push(...[..."abc"].map(letter => text + letter));
    const lines = text => [...text].map(letter => [`0${letter}`]);

    for (const a of texts) {
        for (const b of texts) {
            const pairs = pairLines(lines(a), lines(b));
            [a, b].forEach((text, side) =>
                               assert.deepEqual(pairs.map(pair => pair[side]).filter(Boolean),
                                                [...text].map((_, i) => i + 1)));
            assert.equal(pairs.filter(([i, j]) => i && a[i - 1] === b[j - 1]).length, longest(a, b),
                         `${a} ${b}`);
        }
    }
});

test("a difference within a line is cut at whole words, and keeps its colours", () => {
    assert.deepEqual(
        cutAtDifference(["5int ", "0a = ", "4100", "0;"], ["5int ", "0a = ", "4101", "0;"]),
        [["5int ", "0a = "], ["4100"], ["0;"]]);
});
