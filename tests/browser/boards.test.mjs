// A sweep of many boards, and a patch to it.
import assert from "node:assert/strict";

import {browser, inBrowsers, numbers, Project} from "./rig.mjs";

const BOARDS = numbers(10).map(n => `b${n - 1}`), HIGH = BOARDS.slice(4);
const source = value => `int before;
int between = N;
#if N > 3
#define SPEED ${value}
int speed = SPEED;
#endif
#ifdef HAVE_RADOI
#endif
`;
const project =
    new Project({
        "Makefile":
            "all: app boot\napp boot: ; gcc -DN=$(B:b%=%) -DIN_$@ -DHAVE_RADIO $@.c -o $@\n",
        "app.c": "#ifdef HAVE_RADIO\nint main;\n#endif\n",
        "boot.c": "#include \"speed.h\"\nint main;\n",
        "speed.h": source(1),
    }).committed();

project.write({"speed.h": source(2), "app.c": "#ifdef HAVE_RADIO\nint main; /* said */\n#endif\n"});
project.gmpp("run", "--each", `B=${BOARDS}`);
project.gmpp("report", "--since", "HEAD");

/** Opens a list by the keyboard, and returns its summary and its names. */
async function opened(selector) {
    await browser.run(selector => document.querySelector(`${selector} summary`).focus(), selector);
    await browser.press("Enter");
    const [summary, names] = await browser.texts(`${selector} .names[open] > *`);
    return [summary, names.split("\n")];
}

const tests = {
    async "the patch page opens on what affected says, and groups the targets that change alike"() {
        await project.open();
        assert.deepEqual(await browser.texts("#patch header > .quiet, .by-board td"),
                         ["6 of 10 boards to build", "changed", "speed.h:5", "same", ""]);
        assert.deepEqual((await opened(".by-board"))[1],
                         project.gmpp("affected", "--since", "HEAD").trim().split("\n"));
        assert.deepEqual(await browser.texts(".by-target .verdict"), ["changed", "same"]);
        assert.ok(await browser.inSight(".hunk"));
        await browser.run(() => document.querySelector(".by-target button").focus());
        await browser.press("Enter");
        assert.deepEqual(await browser.texts(".by-target [aria-pressed=true]:focus"),
                         ["Only its hunks"]);
    },

    async "a hunk has the lines that its boards share, numbered, and leads to the first changed one"() {
        await project.open();
        assert.deepEqual(
            await browser.run(() => [...document.querySelectorAll(".hunk code")].map(
                                  line => line.dataset.numbers.trim().split(/ +/).join())),
            ["1,1", "5", "5"]);
        await browser.click(".hunk a");
        assert.deepEqual(await browser.texts(".row.current code:not(.dead)"),
                         ["int speed = SPEED;"]);
    },

    async "a list of targets counts boards, opens, and can be copied"() {
        await project.open({macros: "SPEED"});
        assert.deepEqual(await opened("#macro-rows"), ["b4, b5, b6 and 3 more boards", HIGH]);
        const ends = await browser.run(() => {
            const list = document.querySelector("#macro-rows .names > div");
            list.scrollIntoView({block: "nearest"});
            const {left, top, right, bottom} = list.getBoundingClientRect();
            return [{x: left + 3, y: top + 8}, {x: right - 3, y: bottom - 8}];
        });
        await browser.drag(...ends);
        await browser.press("Control+c");
        assert.deepEqual((await browser.paste()).trim().split("\n"), HIGH);
        await browser.run(() => document.querySelector("#macro-rows .names > div").focus());
        await browser.press("Control+a", "Control+c");
        assert.deepEqual((await browser.paste()).trim().split("\n"), HIGH);
        await browser.go({file: "speed.h"});
        assert.deepEqual(await opened("#switcher"),
                         ["and 3 more boards", BOARDS.slice(0, 4).map(board => `${board}:boot`)]);
        assert.deepEqual(await browser.texts("#switcher .path > :not(.quiet)"), ["b0", "b4"]);
    },

    async "the counts of lines can be those of one configuration"() {
        const counts = () => browser.texts("#file-rows .count");

        await project.open({files: "speed.h"});
        assert.deepEqual(await counts(), ["10 of 20", "4", "3", "1"]);
        await browser.choose("#file-config", "b0");
        assert.deepEqual(await counts(), ["1 of 2", "4", "0", "4"]);
    },

    async "a shared link opens at its table, which fits a phone, and says what the report lacks"() {
        await project.open({left: "b0:boot", right: "b9:boot"}, {width: 400, height: 700});
        assert.ok(await browser.run(() => document.querySelector("#macro-head th:nth-child(3)")
                                              .getBoundingClientRect()
                                              .right <= innerWidth));
        assert.ok(await browser.inSight("#macro-rows td:nth-child(3) .value"));
        for (const [route, lacking] of [
                 [{left: "b99:*", right: "b0:*"}, "configuration b99"],
                 [{right: "gone"}, "target gone"],
                 [{file: "speed.h", view: "compare", other: "gone"}, "target gone"]]) {
            await browser.go(route);
            assert.deepEqual(await browser.texts("#trouble"), [`This report has no ${lacking}.`]);
        }
        await browser.go({file: "boot.c", line: 3});
        assert.deepEqual(await browser.texts("#notes p"), ["This file has no line 3."]);
    },

    async "what lint finds is on the overview, and on its file's page"() {
        const wanted = JSON.parse(project.ends(1, "lint", "--json"))
                           .map(({file, line, message}) => `${file}:${line} ${message}`);

        await project.open();
        assert.deepEqual(await browser.texts("#lint .finding"), wanted);
        await browser.click("#lint a");
        assert.deepEqual(await browser.texts("#notes .finding, .row.current code"),
                         [...wanted, "#ifdef HAVE_RADOI"]);
    },
};

// None of this turns on the browser, so one is enough.
await inBrowsers(tests, {usual: "chromium"});
