// The site when sources have changed, a run was incomplete, or gmpp has run again.
import assert from "node:assert/strict";
import fs from "node:fs";

import {browser, inBrowser, Project} from "./rig.mjs";

const FILES = {
    "Makefile": "all: a b\nN = 1\n%: %.c ; gcc -DN=$(N) -DIN_$@ $< -o $@\n",
    "both.h": "#ifdef IN_b\nint only_b;\n#endif\n",
    "a.c": "#include \"both.h\"\nint main = N;\n",
    "b.c": "#include \"both.h\"\nint main = N;\n",
};

await inBrowser({
    async "a source that now fails is marked stale, and what only it compiled is not called dead"() {
        const project = new Project(FILES).reported();
        project.write({"b.c": "#error edited\n"});
        project.ends(1, "report");

        await project.open({macros: "IN_b"});
        assert.deepEqual(await browser.texts("#problems b"), ["Some results are stale. "]);
        assert.deepEqual(await browser.texts("#file-rows tr:has(.stale) a"), ["b.c", "both.h"]);
        await browser.go({macros: "IN_a"});
        assert.deepEqual(await browser.texts("#macro-rows td"), ["1", "unknown", "command line"]);
        await browser.go({file: "both.h", line: 2, why: "line"});
        assert.deepEqual(await browser.texts("code.dead"), []);
        assert.deepEqual(await browser.texts(".silent"),
                         ["Unknown, since the results are stale: b"]);
        await browser.go({file: "b.c"});
        await browser.press("e", "c", "1", "j", "Enter");
        assert.match((await browser.texts("#notes"))[0], /^Stale. The text is not shown/);
        assert.deepEqual(await browser.texts("#code code"), []);
    },

    async "every page of an incomplete run says so"() {
        const project = new Project({...FILES, "b.c": "#error no\n"});
        project.ends(1, "run");
        project.ends(1, "report");

        await project.open();
        assert.match((await browser.texts("#problems"))[0],
                     /^The run of default was incomplete.*b\.c/s);
        await browser.go({file: "both.h"});
        assert.match((await browser.texts("#notes"))[0], /^The run of default was incomplete/);
    },

    async "after another run the site says that it is out of date, until it is written again"() {
        const project = new Project(FILES).reported();
        const notices = () => browser.texts(".notice:not([hidden]) b");
        project.gmpp("run", "--", "N=2");

        await project.open({file: "a.c"});
        assert.deepEqual(await notices(), ["This report is out of date."]);
        assert.match(browser.errors.pop(), /ERR_FILE_NOT_FOUND/);
        project.gmpp("report");
        await project.open({file: "a.c"});
        assert.deepEqual(await notices(), []);
    },

    async "a page left open never mixes two reports"() {
        const project = new Project(FILES).reported();
        await project.open();
        project.write({"0.h": "", "a.c": "#include \"0.h\"\nint main = N;\n"});
        project.reported("--", "N=2");

        await browser.click("#file-rows a", "a.c");
        assert.match((await browser.texts("#trouble"))[0], /reload this page/);
        assert.deepEqual(await browser.texts("#code code"), []);
        browser.errors =
            browser.errors.filter(error => !/ERR_FILE_NOT_FOUND|Cannot load/.test(error));
        await project.open({file: "a.c", view: "expansion"});
        assert.deepEqual(await browser.texts(".changed"), ["int main = 2;"]);
    },

    async "the site works when moved, with the tree and the results gone"() {
        const project = new Project(FILES).reported(), elsewhere = new Project();
        fs.cpSync(new URL(project.site), new URL(elsewhere.site), {recursive: true});
        fs.rmSync(project.folder, {recursive: true});

        await elsewhere.open({file: "a.c", view: "expansion"});
        assert.deepEqual(await browser.texts(".changed"), ["int main = 1;"]);
        assert.deepEqual(await browser.texts(".notice:not([hidden])"), []);
    },
});
