// Getting about the site: keys, clicks, links, themes, a narrow window, and what each page loads.
import assert from "node:assert/strict";

import {browser, example, inBrowsers, numbers, Project} from "./rig.mjs";

const mcp = example("mcp"), file = "mcp/dma.c";
const style = (selector, property) => browser.run(
    (selector, property) => getComputedStyle(document.querySelector(selector))[property], selector,
    property);
const inSight = selector => browser.inSight(selector);

// More targets than there are buttons or columns for, and more macros and lines than a screen
// holds.
const large =
    new Project({
        "Makefile": `all: ${
            numbers(13).map(n => `t${n}`).join(" ")}\nt%: ; gcc -DN=$* -DONLY_$* a.c -o $@\n`,
        "a.c": `#include "a.h"\n${"int a;\n".repeat(3000)}#if N == 13\nint main;\n#endif\n`,
        "a.h": numbers(120).map(n => `#define M${n} ${n}\n`).join(""),
    }).reported();

await inBrowsers({
    async "the keyboard alone finds a file, a target, a condition and its reason"() {
        await mcp.open();
        await browser.press("/", ..."dma", "Enter");
        assert.equal(await browser.run(() => document.activeElement.id), "code");
        await browser.press("3", "n", "n", "j", "Enter");
        assert.deepEqual(await browser.route(),
                         {file, target: "mcp/gmcp_l9_4k", line: "25", why: "line"});
        assert.deepEqual(await browser.texts(".answer.chosen > header .verdict"), ["live"]);
        await browser.press("[");
        assert.deepEqual(await browser.texts(".answer.chosen > header .verdict"), ["dead"]);
        await browser.press("Escape", "c", "}");
        assert.equal(await style("#why", "display"), "none");
        assert.equal((await browser.route()).view, "compare");
        await browser.press("?");
        assert.ok(await inSight("#help"));
        await browser.press("Escape", "f", ..."lanai", "ArrowDown", "Enter");
        assert.deepEqual(await browser.texts("#title"), ["include/lanai4.h"]);
        await browser.press("o", "Tab", "Tab", "Enter");
        assert.deepEqual(await browser.route(), {target: "mcp/gmcp_l4_4k"});
    },

    async "a click on a condition or a macro explains it, and leads to the definition and back"() {
        await mcp.open({file});
        await browser.click(".condition", "#if GM_DEBUG");
        assert.deepEqual(await browser.texts("#why-title, .step .verdict"),
                         [`Why ${file}:18`, "false"]);
        await browser.click(".macro", "GM_HIGH_WORD");
        assert.match((await browser.texts(".asked code"))[0], /^GM_HIGH_WORD\(address\) = /);
        await browser.click(".asked .place a");
        assert.match((await browser.texts(".row.current code"))[0], /^#\s*define GM_HIGH_WORD/);
        await browser.travel(-1);
        assert.deepEqual(await browser.texts("#why-title"), [`Why ${file}:25`]);
        await browser.click("#step-back");
        assert.equal(await browser.run(() => document.activeElement.id), "code");
    },

    async "a line's number is a link, which opens at that line"() {
        await large.open({file: "a.c", target: "t13", line: 3002});
        await browser.click(".line[data-line='3003']");
        await browser.open(await browser.run(() => document.querySelector(".current .line").href));
        assert.deepEqual(await browser.texts(".row.current code:not(.dead)"), ["int main;"]);
        assert.ok(await inSight(".row.current"));
        await browser.press("]");
        assert.deepEqual(await browser.texts(".row.current code.dead"), ["int main;"]);
    },

    async "the overview loads one page of macros and no file; a file loads only itself"(test) {
        if (browser.name === "Firefox")
            return test.skip("Firefox does not tell which files it loads");
        const loaded = () => browser.requests.splice(0)
                                 .filter(address => address.includes("/data/"))
                                 .map(address => address.split("/").pop())
                                 .sort();

        await large.open();
        assert.deepEqual(loaded(), ["macros-0.js", "units.js"]);
        await browser.go({macros: "M99"});
        assert.deepEqual(await browser.texts("#macro-rows th, #macro-rows .value"), ["M99", "99"]);
        assert.match(loaded().join(), /^macro-names.js(,macros-\d+.js)?$/);
        await browser.click("#file-rows a", "a.h");
        assert.deepEqual(loaded(), ["file-1.js"]);
        await browser.go({macros: "M? M?? M1??"});
        await browser.click("#macro-more");
        await browser.click("#macro-more");
        assert.deepEqual((await browser.texts("#macro-rows th")).sort(),
                         numbers(120).map(n => `M${n}`).sort());
    },

    async "the colours follow the system's scheme, until t changes them"(test) {
        if (browser.name === "Firefox")
            return test.skip("the system's scheme cannot be changed");
        const isDark = async () => (await style("body", "backgroundColor")).match(/\d+/)[0] < 128;

        await mcp.open({file});
        assert.equal(await isDark(), false);
        const colours = ["#code code", ".keyword", ".comment", ".directive", ".number", ".literal"];
        const shades = await Promise.all(colours.map(colour => style(colour, "color")));
        assert.ok(new Set(shades.slice(0, 5)).size === 5, shades.join());
        await mcp.open({file}, {scheme: "dark"});
        assert.equal(await isDark(), true);
        await browser.press("t");
        await mcp.open({}, {scheme: "dark"});
        assert.equal(await isDark(), false);
    },

    async "a narrow window needs no sideways scrolling"() {
        await mcp.open({}, {width: 360, height: 640});
        for (const view of [undefined, "", "expansion", "compare"]) {
            await browser.go(view === undefined ? {} : {file, view, line: 30, why: "line"});
            assert.deepEqual(
                await browser.run(() => [...document.querySelectorAll(
                                             "html, main, #code, #answers, #files .scroller")]
                                            .filter(each => each.scrollWidth > each.clientWidth)
                                            .map(each => each.id || each.tagName)),
                []);
            assert.ok(view === undefined || await inSight(".row.current") && await inSight("#why"),
                      view);
        }
    },
});
