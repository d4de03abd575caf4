// node lua.mjs TREE: holds the page against the commands across Lua, in two configurations. Every
// file is checked against `show` and `diff`, and every 97th line against `why`.
import assert from "node:assert/strict";
import fs from "node:fs";

import {agreesWithMacros, agreesWithShow, agreesWithWhy} from "./agree.mjs";
import {browser, inBrowsers, Project} from "./rig.mjs";

const FLAGS = "CFLAGS=-DLUA_USE_POSIX -DLUA_32BITS -DLUAI_ASSERT", TARGET = "src/lua";
const lua = new Project();

fs.cpSync(process.argv[2], lua.folder, {recursive: true});
lua.gmpp("run");
lua.reported("--config", "other", "--", FLAGS);

/** Returns the files that the target reads in just one way in each configuration. */
async function plainFiles() {
    await lua.open();
    return browser.run(async labels => {
        const names = [];
        for (const [index, [name]] of site.files.entries()) {
            const sheet = await loadSheet(index);
            if (labels.every(label => sheet.waysOf(targetIndex.get(label)).length === 1))
                names.push(name);
        }
        return names;
    }, [`default:${TARGET}`, `other:${TARGET}`]);
}

const tests = {
    async "the expansion agrees with show, and the comparison with diff"() {
        const files = await plainFiles();
        const {hunks} =
            JSON.parse(lua.ends(1, "diff", "--json", `default:${TARGET}`, `other:${TARGET}`));
        assert.ok(files.length > 40);
        for (const file of files) {
            await agreesWithShow(lua, file, TARGET, "other");
            await browser.go(
                {file, view: "compare", target: `default:${TARGET}`, other: `other:${TARGET}`});
            const lines = hunks.filter(hunk => hunk.file === file).flatMap(hunk => hunk.lines);
            for (const [sign, side] of [["-", "removed"], ["+", "added"]])
                assert.deepEqual(
                    (await browser.texts(`#code code.${side}`))
                        .flatMap(text => text.split("\n"))
                        .sort(),
                    lines.filter(line => line[0] === sign).map(line => line.slice(1)).sort(), file);
        }
    },

    async "the panel agrees with why"() {
        await lua.open();
        for (const file of await browser.texts("#file-rows a")) {
            await browser.go({file});
            for (let line = 97, last = (await browser.texts(".line")).length; line <= last;
                 line += 97)
                await agreesWithWhy(lua, file, line);
        }
    },

    async "the macro table agrees with macros"() {
        await lua.open({more: 100});
        await agreesWithMacros(lua);
    },
};

await inBrowsers(tests, {usual: "chromium", timeout: 1800000});
