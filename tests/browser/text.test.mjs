// Whatever a source, a path or a macro holds, the page shows it as that text.
import assert from "node:assert/strict";

import {agreesWithMacros, agreesWithShow, agreesWithWhy} from "./agree.mjs";
import {browser, inBrowsers, Project} from "./rig.mjs";

const sourceLines = () => browser.texts("#code .gutter + code");

function single(source, ...flags) {
    const project = new Project({"a.c": source});

    project.gmpp("cc", "--", ...flags, "a.c");
    project.gmpp("report");
    return project;
}

await inBrowsers({
    async "markup in a source, a path, a target, a configuration or a macro stays text"() {
        const header = "d<u>/<u id=x>&amp; #1 ?%41+'.h", target = "<u>t&lt", config = "<u>c\"";
        const lines = [
            `#include "${header}"`,
            "/* </script><u>x</u><img src=x> <!-- ${1} `\\u0041` */",
            "#if '<' > 0 /* <u> */",
            "const char *s = VALUE \"\\\"); <u>&lt;\";",
            "#endif",
            "int __proto__ = constructor;",
            "int main(void) { return 0; }",
        ];
        const project =
            new Project({
                "Makefile": `all: ; gcc a.c -o '${target}'\n`,
                "a.c": `${lines.join("\n")}\n`,
                [header]: "#define VALUE \"</script><u>&amp;\"\n#define constructor 1\n",
            },
                        "<u>tree #1 %41?")
                .reported("--config", config);
        const noMarkup = async () => assert.deepEqual(await browser.texts("u, img, #x"), []);

        await project.open({macros: "VALUE*"});
        assert.deepEqual(await browser.texts("#file-rows a"), ["a.c", header]);
        assert.deepEqual(
            await browser.texts("#tree, #targets h3, #target-list .path .quiet + span"),
            ["<u>tree #1 %41?", `configuration ${config}`, target]);
        await agreesWithMacros(project, "VALUE*");
        await noMarkup();
        await browser.click("#macro-rows .place a");
        assert.deepEqual(await browser.texts("#title"), [header]);
        await browser.press("f");
        await noMarkup();
        await browser.press(..."a.c", "Enter");
        assert.deepEqual(await sourceLines(), lines);
        await agreesWithWhy(project, "a.c", 4);
        await noMarkup();
        await agreesWithShow(project, "a.c", target, config);
        await noMarkup();
        await browser.go({file: "<u>none", target: "<u>"});
        assert.deepEqual(await browser.texts("#trouble"), ["This report has no file <u>none."]);
    },

    async "Latin-1 is readable, and a difference in it is a difference"() {
        const project =
            new Project({
                "Makefile": "all: A B\nA B: ; gcc -D$@ a.c -o $@\n",
                "a.c": Buffer.from(
                    "/* Grüße */\n#ifdef A\n#define S \"é\"\n#else\n#define S \"è\"\n#endif\nchar *main = S;\n",
                    "latin1"),
            }).reported();

        await project.open({macros: "S*"});
        assert.deepEqual(await browser.texts("#macro-rows .value"), ["\"é\"", "\"è\""]);
        await browser.go({file: "a.c", view: "compare"});
        assert.equal((await sourceLines())[0], "/* Grüße */");
        assert.deepEqual(await browser.texts("code.removed, code.added"),
                         ["char *main = \"é\";", "char *main = \"è\";"]);
    },

    async "a BOM, CRLF, a lone CR and no last newline give the compiler's line numbers"() {
        const project = single(
            "\ufeff#if 0\r\nint a;\r\n#endif\rint b = \\\r\n  __LINE__;\r\nint c = __LINE__;");

        await project.open({file: "a.c", view: "expansion"});
        assert.deepEqual(
            await sourceLines(),
            ["#if 0", "int a;", "#endif", "int b = \\", "  __LINE__;", "int c = __LINE__;"]);
        assert.equal((await browser.texts(".row:has([data-line='6']) .changed"))[0], "int c = 6;");
        assert.equal(await agreesWithWhy(project, "a.c", 2), "2");
    },

    async "UTF-8 stays, and characters that hide or reorder text are marked"() {
        const line = "/* é 日本 😀 \u202e \u2028 \x1b \0 */";

        await single(`${line}\n`, "-w").open({file: "a.c"});
        assert.deepEqual(await sourceLines(), [line]);
        assert.deepEqual(await browser.run(() => [...document.querySelectorAll(".unseen")].map(
                                               mark => mark.dataset.code)),
                         ["202E", "2028", "001B", "0000"]);
    },

    async "an empty file says so in every view"() {
        await single("").open({file: "a.c"});
        for (const key of "ecs") {
            await browser.press(key, "j", "n", "Enter");
            assert.deepEqual(await browser.texts("#notes p"), ["This file is empty."]);
        }
    },
});
