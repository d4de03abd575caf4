// How two texts are set side by side. This needs no browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import {test} from "node:test";
import vm from "node:vm";

for (const name of ["dom", "pair", "layout"])
    vm.runInThisContext(fs.readFileSync(
        new URL(`../../src/front/report/web/app/${name}.js`, import.meta.url), "utf8"));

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

test("texts that differ in thousands of places still match all that they can", () => {
    const a = Array.from({length: 30000}, (_, i) => String(i % 5000)),
          b = a.filter((_, i) => i % 7);

    assert.equal(commonLines(a, b).length, b.length);
});

test("a long expansion gets a line for each statement, and keeps its literals whole", () => {
    const line = [
        "0  do { first_function(", "3\"a; {b}, c\"",
        "0); for (i = 0; i < n; i++) second(i, n); } while (0);"
    ];

    assert.deepEqual(plainText(layOut(line)).split("\n").map(each => each.trimEnd()), [
        "do {", "  first_function(\"a; {b}, c\");", "  for (i = 0; i < n; i++) second(i, n);", "}",
        "while (0);"
    ]);
});

test("a difference within a line is cut at whole words, and keeps its colours", () => {
    assert.deepEqual(
        cutAtDifference(["5int ", "0a = ", "4100", "0;"], ["5int ", "0a = ", "4101", "0;"]),
        [["5int ", "0a = "], ["4100"], ["0;"]]);
});
