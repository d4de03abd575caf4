// The site when sources have changed, a run was incomplete or one of many, or gmpp has run again.
import assert from "node:assert/strict";
import {once} from "node:events";
import fs from "node:fs";
import http from "node:http";

import {browser, inBrowsers, Project} from "./rig.mjs";

const FILES = {
    "Makefile": "all: a b\nN = 1\n%: %.c ; gcc -DN=$(N) -DIN_$@ $< -o $@\n",
    "both.h": "#ifdef IN_b\nint only_b;\n#endif\n",
    "a.c": "#include \"both.h\"\nint main = N;\n",
    "b.c": "#include \"both.h\"\nint main = N;\n",
};

const tests = {
    async "a source that now fails is marked stale, and what only it compiled is not called dead"() {
        const project = new Project(FILES).reported();
        project.write({"b.c": "#error edited\n"});
        project.ends(1, "report");

        await project.open({macros: "IN_b"});
        assert.deepEqual(await browser.texts("#problems b"), ["Some results are stale. "]);
        assert.deepEqual(await browser.texts("#file-rows tr:has(.stale) a"), ["b.c", "both.h"]);
        await browser.go({macros: "IN_a"});
        assert.deepEqual(await browser.texts("#macro-rows td"),
                         ["1", "unknown", "command line in a"]);
        await browser.go({file: "both.h", line: 2, why: "line"});
        assert.deepEqual(await browser.texts("code.dead"), []);
        assert.deepEqual(await browser.texts(".silent"),
                         ["Unknown, since the results are stale: b"]);
        await browser.go({file: "b.c"});
        await browser.press("e", "c", "1", "j", "Enter");
        assert.match((await browser.texts("#notes"))[0], /^Stale. The text is not shown/);
        assert.deepEqual(await browser.texts("#code code"), []);
    },

    async "edits, a changed makefile and a narrowed report are named, and no line is dropped"() {
        const project =
            new Project({
                ...FILES,
                "Makefile":
                    "N = 1\nab: a.o b.o ; gcc $^ -o $@\n%.o: %.c ; gcc -DN=$(N) -DIN_$* -c $<\n"
            }).reported();
        const recorded = Date.now();
        project.write({"b.c": "#error one\n#error two\n#error three\n", "Makefile": "N = 2\n"});
        project.ends(1, "report", "--target", "ab");

        await project.open({macros: "IN_*"});
        assert.deepEqual(await browser.texts("#macro-rows td:nth-child(2) div"),
                         ["1 in\u00a01/2", "unknown in\u00a01/2"]);
        assert.deepEqual(await browser.texts("#problems .edited a"), ["b.c"]);
        assert.match((await browser.texts("#problems"))[0],
                     /Makefile has changed since the run of default/);
        assert.deepEqual(await browser.texts("#scope .tag"), ["only --target ab"]);
        assert.deepEqual(await browser.texts("#totals b"),
                         ["2 lines", "0 lines", "0 lines", "6 lines"]);
        assert.ok(await browser.run(at => site.configs[0].recorded * 1000 <= at &&
                                          site.configs[0].recorded * 1000 > at - 120000,
                                    recorded));
        await browser.go({file: "a.c"});
        assert.match((await browser.texts("#notes"))[0], /^Makefile has changed/);
    },

    async "a link still works once a configuration is added, or the report is narrowed"() {
        const project = new Project(FILES).reported("--config", "other", "--", "N=2").reported();

        await project.open({file: "a.c", target: "a", view: "expansion"});
        assert.deepEqual(await browser.texts(".changed, #notes p, .notice:not([hidden])"),
                         ["int main = 1;"]);
        project.gmpp("report", "--config", "other");
        await project.open({file: `${project.folder}/a.c`, target: "other:a", view: "expansion"});
        assert.deepEqual(await browser.texts(".changed, #notes p, .notice:not([hidden])"),
                         ["int main = 2;"]);
        await browser.go({file: "a.c", target: "default:a"});
        assert.deepEqual(await browser.texts("#trouble, #notes p"),
                         ["This report, of only --config other, has no target default:a."]);
    },

    async "with --since, it opens on what the patch changes for each target"() {
        const project = new Project({
                            ...FILES,
                            "both.h": "#ifdef IN_b\nint only_b;\n#elif 0\nint never;\n#endif\n"
                        }).committed();
        project.write({"both.h": "#ifdef IN_b\nlong only_b;\n#elif 0\nlong never;\n#endif\n"});
        project.gmpp("run");
        project.gmpp("report", "--since", "HEAD");

        await project.open();
        assert.deepEqual(await browser.texts("#patch :is(h2, th, .verdict)"),
                         ["Since HEAD", "changed", "default", "changed", "b", "same", "a"]);
        assert.deepEqual(await browser.texts(".hunk code, .untested a"),
                         ["both.h:4", "-int only_b;", "+long only_b;"]);
        await browser.click("#target-list button[data-label=a]");
        assert.deepEqual(await browser.texts(".hunk"), []);
    },

    async "a revision that does not build, a failed update and each edited makefile are named"() {
        const project =
            new Project({...FILES, "Makefile": "$(error broken)\n", "more.mk": ""}).committed();
        const notices = () => browser.texts(".notice:not([hidden]) > b");
        project.write({"Makefile": `include more.mk\n${FILES.Makefile}`});
        project.gmpp("run");
        project.ends(1, "report", "--since", "HEAD");

        await project.open();
        assert.deepEqual(await browser.texts("#patch :is(header span, .notice b)"),
                         ["1 of 1 board to build", "1 board could not be compared. "]);
        project.write({"Makefile": "include more.mk\n", "more.mk": "$(error broken)\n"});
        project.ends(1, "update");
        await project.open();
        assert.equal((await notices())[0], "This report is out of date.");
        browser.errors = browser.errors.filter(error => !/ERR_FILE_NOT_FOUND/.test(error));
        project.ends(1, "report");
        await project.open({file: "a.c"});
        assert.deepEqual((await notices()).slice(0, 2), [
            "The last run of default failed. ",
            "Makefile, more.mk have changed since the run of default. "
        ]);
    },

    async "an edited header is marked, by whatever path it was reached"() {
        const project = new Project({
            "Makefile": "all: ; cd src && gcc -I../include -I../link a.c -o a\n",
            "src/a.c":
                "#include \"up.h\"\n#include \"far.h\"\n#include \"./../include/in.h\"\nint main;\n",
            "include/up.h": "",
            "include/in.h": "",
            "real/far.h": "",
        });
        fs.symlinkSync("real", `${project.folder}/link`);
        project.gmpp("run");
        project.write(
            {"include/up.h": "int up;\n", "include/in.h": "int in;\n", "real/far.h": "int far;\n"});
        project.gmpp("report");

        await project.open();
        assert.deepEqual(await browser.texts("#file-rows tr:not(:has(.tag)) a"), ["src/a.c"]);
        assert.equal((await browser.texts("#problems .edited a")).length, 3);
    },

    async "behind a server that allows caching or refuses storage, a reload shows the new report"() {
        const project = new Project(FILES).reported();
        let headers = {"Cache-Control": "max-age=86400"};
        const server = http.createServer((request, response) => {
            const file = new URL(`..${request.url.split("?")[0]}`, project.site);
            const type = {js: "text/javascript",
                          css: "text/css",
                          html: "text/html"}[file.pathname.split(".").pop()];
            response.writeHead(fs.existsSync(file) ? 200 : 404, {"Content-Type": type, ...headers});
            response.end(fs.existsSync(file) ? fs.readFileSync(file) : "");
        });
        const shown = async () => {
            await browser.open(`http://127.0.0.1:${
                server.address().port}/report/index.html#file=a.c&view=expansion`);
            return browser.texts(".changed, .notice:not([hidden])");
        };
        await once(server.listen(0, "127.0.0.1"), "listening");

        try {
            assert.deepEqual(await shown(), ["int main = 1;"]);
            project.reported("--", "N=2");
            assert.deepEqual(await shown(), ["int main = 2;"]);
            headers = {"Content-Security-Policy": "sandbox allow-scripts"};
            assert.deepEqual(await shown(), ["int main = 2;"]);
        } finally {
            server.close();
            server.closeAllConnections();
        }
    },

    async "a sweep's boards are listed together, an image is one target, and a script has a page"() {
        const project = new Project({
                            "Makefile": `out$(N)/fw.bin: out$(N)/fw.elf ; objcopy -O binary $< $@
out$(N)/fw.elf: a.c fw.ld ; mkdir $(@D) && gcc -nostdlib -no-pie -T fw.ld a.c -o $@
fw.ld: fw.ld.in ; gcc -E -P -x c -DN=$(N) $< -o $@
`,
                            "a.c": "int a;\n",
                            "fw.ld.in": "SECTIONS { . = N; }\n",
                        }).reported("--each", `N=${Array.from({length: 17}, (_, i) => i + 1)}`);

        await project.open({target: "7:out7/fw.bin"});
        assert.deepEqual(
            await browser.texts("#target-list [open] :is(summary, [aria-pressed=true] .path)"),
            ["fw.elf in 17 configurations", "7"]);
        await browser.click("#target-list button");
        assert.deepEqual(await browser.texts("#file-rows th"), ["a.c", "fw.ld.inscript"]);
        await browser.click("#file-rows a", "fw.ld.in");
        await browser.press("e");
        assert.deepEqual(await browser.texts(".changed"), ["SECTIONS { . = 1; }"]);
        await browser.go({file: "a.c"});
        assert.deepEqual(await browser.texts("#switcher .path > :not(.quiet)"), ["1"]);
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
        browser.errors = browser.errors.filter(error => !/ERR_FILE_NOT_FOUND/.test(error));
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
};

// None of this turns on the browser, so one is enough.
await inBrowsers(tests, {usual: "chromium"});
