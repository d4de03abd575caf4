// What a reader must not lose: copied text, the place in a file, and the way back.
import assert from "node:assert/strict";

import {browser, inBrowsers, numbers, Project} from "./rig.mjs";

// Every third line of long.c wraps once it is expanded, so rows differ in height between views.
const project =
    new Project({
        "Makefile": `all: ${numbers(50).map(n => `t${n}`).join(" ")}
t%: long.o ; gcc -DN=$* a.c long.o -o $@
`,
        "a.c": "int a = N;\n\n\tint b = N; /* <b> */\n\nint c;\n#if N > 40\nint high;\n#endif\n",
        "long.c": `#include "dir/long.h"\n${
            numbers(900).map(n => n % 3 ? `int v${n};\n` : `int w${n}[] = {WIDE};\n`).join("")}${
            numbers(60).map(n => `#include "h/${n}.h"\n`).join("")}#include "tall.h"\n`,
        "tall.h": `#define TALL ${
            numbers(300)
                .map(n => `M${n} + 1000000000`)
                .join(", ")}\n${"\n".repeat(99)}int tall[] = {TALL};\n${"\n".repeat(99)}`,
        "dir/long.h": `${numbers(300).map(n => `#define M${n} ${n}\n`).join("")}#define WIDE ${
            numbers(60).map(n => `M${n}`).join(", ")}\n`,
        ...Object.fromEntries(numbers(60).map(n => [`h/${n}.h`, `int h${n};\n`])),
    }).reported();

/** Returns how far a line stands below the top of the listing. */
const heightOf = line => browser.run(
    line => Math.round(document.querySelector(`[data-line="${line}"]`).getBoundingClientRect().top -
                       document.getElementById("code").getBoundingClientRect().top),
    line);
const scrolled = id => browser.run(id => Math.round(document.querySelector(id).scrollTop), id);

async function scroll(selector, by) {
    await browser.run((selector, by) => document.querySelector(selector).scrollBy(0, by), selector,
                      by);
    await browser.settle();
}

async function staysAt(line, height) {
    await browser.settle();
    const now = await heightOf(line);
    assert.ok(Math.abs(now - height) <= 2, `line ${line} went from ${height} to ${now}`);
}

/** Drags from the start of one line to the end of another, in a column. */
async function select(column, first, last) {
    const [from, to] = await browser.run((column, lines) => lines.map((line, end) => {
        const box = document.querySelector(`[data-line="${line}"]`)
                        .parentElement.children[2 + column]
                        .getBoundingClientRect();
        return {x: end ? box.right - 20 : box.left + 5, y: box.top + 10};
    }),
                                         column, [first, last]);

    await browser.drag(from, to);
}

async function copied(...place) {
    await select(...place);
    await browser.press("Control+c");
    return browser.paste();
}

await inBrowsers({
    async "a copy has just the selected column's text, with its blank lines"() {
        const lines = n => `int a = ${n};\n\n\tint b = ${n}; /* <b> */\n\nint c;`;

        await project.open({file: "a.c", target: "t7"});
        assert.equal(await copied(0, 1, 5), lines("N"));
        await browser.press("e");
        await select(0, 1, 5);
        assert.equal(await copied(1, 1, 5), lines(7));
        assert.equal(await copied(0, 3, 5), "\tint b = N; /* <b> */\n\nint c;");
        await browser.go({file: "a.c", target: "t7", view: "compare", other: "t8"});
        assert.equal(await copied(0, 1, 5), lines(7));
        assert.equal(await copied(1, 1, 5), lines(8));
        await browser.go({file: "dir/long.h"});
        await browser.click("[data-view='']:is(button)");
        await browser.press("Control+a", "Control+c");
        assert.deepEqual((await browser.paste()).split("\n").map(line => line.slice(0, 7)),
                         Array(301).fill("#define"));
    },

    async "a double click selects a word, and leaves the page as it was"(test) {
        await project.open({file: "a.c", target: "t1", view: "expansion"});
        await browser.run(
            () => addEventListener("mousedown", event => window.presses = event.detail, true));
        for (const [selector, word] of [[".changed .keyword", "int"], [".macro", "N"]]) {
            await browser.doubleClick(await browser.locate(`#code ${selector}`));
            await browser.settle();
            if (await browser.run(() => window.presses) !== 2)
                return test.skip(
                    "the machine was too slow for two clicks to count as a double one");
            assert.deepEqual(await browser.texts("#why:not([hidden]), .opened"), []);
            assert.equal(await browser.run(() => getSelection().toString()), word);
        }
    },

    async "a tall line stays in sight when the view changes, or a macro far down in it opens"() {
        await project.open({file: "tall.h", target: "t1", view: "expansion", line: 101},
                           {width: 900, height: 500});
        await scroll("#code", await heightOf(101) + 400);
        await browser.press("s");
        assert.ok(await browser.inSight(".row.current"));
        await browser.press("x");
        await browser.click(".opened .macro", "M290");
        assert.ok(await browser.inSight(".opened .opened"));
    },

    async "Escape turns a filter off, and a menu keeps its keys"() {
        await project.open();
        await browser.press("/", ..."long", "Escape", "m", "M", "Escape");
        assert.deepEqual(await browser.route(), {});
        await browser.run(() => document.getElementById("macro-left").focus());
        await browser.press("f");
        assert.deepEqual(await browser.texts("dialog[open]"), []);
    },

    async "a line stays where it is when the view changes or the panel opens"() {
        await project.open({file: "long.c", target: "t1", line: 707});
        const height = await heightOf(707);
        assert.ok(height > 0 && height < 600);
        for (const key of ["e", "c", "s", "e", "Enter", "Escape"]) {
            await browser.press(key);
            await staysAt(707, height);
        }
        await scroll("#code", -1500);
        const line = await browser.run(() => topLine()), top = await heightOf(line);
        await browser.press("s");
        await staysAt(line, top);
        await browser.press("f", ..."./dir/long.h", "Enter");
        assert.deepEqual([await browser.texts("#title"), await scrolled("#code")],
                         [["dir/long.h"], 0]);
    },

    async "back and forward return to the place in the overview, the file and the panel"() {
        await project.open({macros: "M*"});
        await scroll("#overview", -10000);
        await scroll("#macros .scroller", 300);
        await scroll("#files .scroller", 10000);
        await scroll("#overview", 40);
        const overview = () =>
            Promise.all(["#overview", "#files .scroller", "#macros .scroller"].map(scrolled));
        const before = await overview();
        assert.ok(before.every(top => top > 0), before.join());
        await browser.click("#file-rows a", "long.c");
        await browser.run(() => amend({view: "expansion", line: "601", why: "line"}));
        await browser.settle();
        await scroll("#code", 70);
        await scroll("#answers", 10000);
        const height = await heightOf(601), panel = await scrolled("#answers");
        assert.ok(panel > 0);

        await browser.click(".uses li:last-child .place a");
        assert.deepEqual(
            await browser.route(),
            {file: "dir/long.h", line: "60", live: "60", view: "expansion", target: "t1"});
        const defined = await heightOf(60);
        await browser.travel(-1);
        await staysAt(601, height);
        assert.equal(await scrolled("#answers"), panel);
        assert.deepEqual(await browser.texts(":focus"), ["dir/long.h:60"]);
        await browser.travel(-1);
        assert.deepEqual(await overview(), before);
        assert.deepEqual(await browser.texts(":focus"), ["long.c"]);
        await browser.travel(2);
        await staysAt(60, defined);
    },

    async "the focus does not hide under a table's heading"() {
        await project.open();
        await browser.run(() => {
            const link = document.querySelectorAll("#file-rows a")[20],
                  scroller = link.closest(".scroller");
            link.closest("tr").previousElementSibling.querySelector("summary").focus();
            scroller.scrollTop +=
                link.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 5;
        });
        await browser.press("Tab");
        assert.ok(await browser.inSight("#file-rows a:focus"));
    },

    async "the filters and the order are in the address"() {
        const shown = () => browser.texts("#file-rows a, [aria-sort$=ending], #macro-count");

        await project.open();
        await browser.click("[data-sort=all]");
        await browser.click("[data-sort=all]");
        await browser.click("#macro-differ");
        await browser.press("/", ..."long");
        assert.deepEqual(await browser.route(), {sort: "-all", differ: "0", files: "long"});
        const before = await shown();
        assert.deepEqual(before.slice(0, 3), ["all", "dir/long.h", "long.c"]);
        await browser.open(await browser.run(() => location.href));
        assert.deepEqual(await shown(), before);
    },

    async "the finder takes paths and patterns, and says what it leaves out"() {
        const found = async text => {
            await browser.run(
                text =>
                    Object.assign(document.getElementById("finder-text"), {value: text}).oninput(),
                text);
            return browser.texts("#finder-list a, #finder-count:not(:empty)");
        };

        await project.open();
        await browser.press("f");
        for (const text
                 of ["./dir/long.h", "../dir/long.h", "h/../dir//long.h",
                     `${project.folder}/dir/long.h`, "/elsewhere/dir/long.h", "lo*.h", "d*/*.[gh]",
                     "tree/dir/long.h", "tree/long.h", "dir/long.h: In function 'f':"])
            assert.deepEqual(await found(text), ["dir/long.h"], text);
        for (const text of ["../dir/long.h:7:12: error: 'a:1' undeclared",
                            "In file included from long.h:7,"])
            assert.deepEqual(await found(text), ["dir/long.h:7"], text);
        assert.match((await found("*.h")).at(-1), /^The first 50 of 62 files/);
        assert.match((await found("nowhere")).join(), /^No file has that name/);
    },

    async "fifty targets are grouped where they are alike"() {
        await project.open({file: "a.c"});
        assert.deepEqual(
            await browser.texts("#switcher :is(button, summary)"),
            ["All targets", "1t1", "and 39 more targets", "2t41", "and 9 more targets"]);
        await browser.choose("#target", "t45");
        assert.deepEqual(await browser.texts("#switcher [aria-pressed=true] .path, .head .path"),
                         ["t41", "t45"]);
        await browser.go({macros: "M300"});
        assert.deepEqual(await browser.texts("#macro-head th"),
                         ["Macro", "t1and 49 more targets", "Defined at"]);
    },

    async "dead code has a contrast of 4.5 in both themes"() {
        await project.open({file: "a.c", target: "t1"});
        for (let theme = 0; theme < 2; theme++) {
            const colours = await browser.run(() => {
                const cell = document.querySelector("code.dead:not(.condition)");
                return [
                    getComputedStyle(cell.firstElementChild).color,
                    getComputedStyle(cell).backgroundColor
                ];
            });
            // The relative luminance of WCAG 2.
            const [dark, light] =
                colours
                    .map(
                        colour =>
                            colour.match(/\d+/g)
                                .map(n => n / 255)
                                .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
                                .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05))
                    .sort((a, b) => a - b);
            assert.ok(light / dark >= 4.5, colours.join());
            await browser.press("t");
        }
    },
});
