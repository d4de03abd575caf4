// The site says what the commands say.
import assert from "node:assert/strict";

import {agreesWithDiff, agreesWithMacros, agreesWithShow, agreesWithWhy} from "./agree.mjs";
import {browser, example, inBrowsers, Project} from "./rig.mjs";

const mcp = example("mcp");
const CARDS = ["l4_4k", "l7_8k", "l9_4k", "lX_16k"].map(card => `mcp/gmcp_${card}`);

// Nested and continued conditions, a call over several lines, pasting, a header that one unit reads
// twice, and one that a target's two units read differently.
const knotty =
    new Project({
        "Makefile": `all: one two
one: main.1.o util.1.o ; gcc $^ -o $@
two: main.2.o util.2.o ; gcc $^ -o $@
%.1.o: %.c ; gcc -DN=1 -c $< -o $@
%.2.o: %.c ; gcc -DN=2 -c $< -o $@
`,
        "conf.h": `#ifndef CONF_H
#define CONF_H
#define GLUE(a, b) a##b
#define WORD_1 short
#define NOTHING
#if N == 1
# ifdef UTIL
typedef GLUE(WORD_, 1) cell;
# else
# endif
#elif N == 2 && \\
      defined(UTIL)
# if 0
#  if 1
#  endif
# endif
#elif N
NOTHING
#else
#endif
#endif
`,
        "list.h": "#ifdef AGAIN\nint GLUE(again, _too) = N;\n#else\nint first = N;\n#endif\n",
        "main.c": `#include "conf.h"
#include "list.h"
#if N > 1
#define AGAIN
#include "list.h"
#endif
int GLUE(ma, /* inside */
         in)(void) { return __LINE__; }
`,
        "util.c": "#define UTIL\n#include \"conf.h\"\n",
    }).reported();

// Only the second reading of x.h differs, and a.c has the same line in both its branches.
const twice = new Project({
                  "Makefile": "all: t1 t2\nt%: ; gcc -DN=$* '-DPAIR(a,b)={a, b}' a.c -o $@\n",
                  "x.h": "#ifdef AGAIN\nint second = N;\n#else\nint first;\n#endif\n",
                  "one.h": "#define SIZE 1\nint one;\n",
                  "a.c": `#include "x.h"
#define AGAIN
#include "x.h"
#if N == 1
#include "one.h"
int same;
#else
#define SIZE (N + 1)
int same;
#endif
#define TWICE(x) ((x) + (x))
int /* é😀 */ main = TWICE(SIZE);
int pair[] = PAIR(N,
13) ;
`,
              }).reported();

// t1 reads x.h twice alike, and t2 differently. t3 reads it once more, between those two.
const turns = new Project({
                  "Makefile": "all: t1 t2 t3\nt%: ; gcc -DN=$* -w a.c -o $@\n",
                  "x.h": "{ int v = V; }\n",
                  "late.h": "#ifdef A\n#define LATE 1\n#endif\n",
                  "a.c": `#include "late.h"
void f(void) {
#define V 1
#include "x.h"
#if N == 3
#define V 3
#include "x.h"
#endif
#if N > 1
#define V 2
#endif
#include "x.h"
}
#define A 1
#define B 2
#if N == 1
#define BOTH B + A
#else
#define BOTH A + B
#endif
int main = BOTH;
#include "late.h"
#if LATE
int late;
#endif
`,
              }).reported();

async function everyLineAgrees(project, file) {
    const counts = [0, 0, 0];

    await project.open({file});
    for (let line = 1, last = (await browser.texts(".line")).length; line <= last; line++) {
        const states = await agreesWithWhy(project, file, line);
        counts[!states.includes("2") ? 0 : /[13]/.test(states) ? 1 : 2]++;
    }
    await browser.go({});
    assert.deepEqual(
        await browser.run(file => [...[...document.querySelectorAll("#file-rows tr")]
                                       .find(row => row.querySelector("a").textContent === file)
                                       .children]
                                      .slice(3)
                                      .map(cell => Number(cell.textContent)),
                          file),
        counts);
}

const tests = {
    async "the panel, the gutter and the overview's counts agree with why on every line"() {
        for (const file of ["conf.h", "list.h", "main.c"])
            await everyLineAgrees(knotty, file);
    },

    async "the panel agrees with why under a profile"() {
        await mcp.open({file: "mcp/dma.c"});
        for (const line of [19, 25, 26, 27, 32])
            await agreesWithWhy(mcp, "mcp/dma.c", line);
    },

    async "the expansion agrees with show"() {
        await mcp.open();
        for (const [i, file] of ["mcp/dma.c", "mcp/crt0.S", "mcp/main.c", "mcp/debug.c"].entries())
            await agreesWithShow(mcp, file, CARDS[i]);
        await knotty.open();
        await agreesWithShow(knotty, "main.c", "two");
    },

    async "the macro table agrees with macros, filtered or not"() {
        await mcp.open();
        await agreesWithMacros(mcp);
        await browser.press("m", ..."GM_*_T");
        await agreesWithMacros(mcp, "GM_*_T");
    },

    async "two configurations have their columns, and their own texts of a generated file"() {
        const conduits = example("conduits").reported("--config", "debug", "--", "DEBUG=1");
        await conduits.open({macros: "COURIER_*"});
        assert.deepEqual(await browser.texts("#targets h3"),
                         ["configuration default", "configuration debug"]);
        await agreesWithMacros(conduits, "COURIER_*");
        await browser.go({
            file: "udp/courier_config.h",
            view: "compare",
            written: 1,
            target: "default:udp/ping"
        });
        const diff = conduits.ends(1, "diff", "--view", "active", "default:udp/ping",
                                   "debug:udp/ping", "udp/courier_config.h");
        await agreesWithDiff(diff);
    },

    async "two targets compared differ where diff says"() {
        await mcp.open({file: "mcp/dma.c", view: "compare", target: CARDS[0], other: CARDS[2]});
        await agreesWithDiff(mcp.ends(1, "diff", CARDS[0], CARDS[2], "dma.c"));
    },

    async "the switcher dims just the dead branches, and loads nothing to do so"() {
        const dimmed = () => browser.run(
            () => [...document.querySelectorAll(".row:has(.dead:not(.condition)) .line")].map(
                line => Number(line.dataset.line)));
        await mcp.open({file: "mcp/dma.c"});
        const loaded = browser.requests.length;
        for (const [i, card] of [undefined, ...CARDS].entries()) {
            const printed = mcp.gmpp("dead", "dma.c", ...(card ? ["--target", card] : []));
            const wanted = [...printed.matchAll(/^mcp\/dma.c:(\d+)(?:-(\d+))?/gm)].flatMap(
                ([, first, last = first]) =>
                    Array.from({length: last - first + 1}, (_, n) => Number(first) + n));
            await browser.click(`#target-${i}`);
            assert.ok(wanted.length > 0);
            assert.deepEqual(await dimmed(), wanted);
        }
        assert.equal(browser.requests.length, loaded);
    },

    async "a second reading is compared with the other target's second, and equal lines are unmarked"() {
        await twice.open({file: "x.h", view: "compare", target: "t1"});
        await agreesWithDiff(twice.ends(1, "diff", "t1", "t2", "x.h"));
        assert.deepEqual(await browser.texts("#code :is(.removed, .added)"),
                         ["int second = 1;", "int second = 2;"]);
        await browser.choose("#way", "1");
        assert.deepEqual(await browser.texts("#differences, #next-pair"),
                         ["none in these readings", "1 other pair of readings differs"]);
        await browser.choose("#way", "2");
        assert.deepEqual(await browser.texts("#code :is(.removed, .added)"),
                         ["int second = 1;", "int second = 2;"]);
        await browser.go({file: "a.c", view: "compare", target: "t1"});
        await agreesWithDiff(twice.ends(1, "diff", "t1", "t2", "a.c"));
        await browser.go({file: "one.h", view: "compare"});
        assert.deepEqual(await browser.texts("#other :checked, #differences"),
                         ["t2", "does not read this file"]);
    },

    async "a reading meets the one by the same #include, here and in diff"() {
        const [second, third] = [["{ int v = 1; }", "{ int v = 2; }"], ["{ int v = 3; }"]];
        const marked = () => browser.texts("#code :is(.removed, .added)");
        const printed = (...sides) =>
            turns.ends(1, "diff", ...sides, "x.h").match(/^[-+](?![-+]).*/gm);

        await turns.open({file: "x.h", view: "compare", target: "t1", other: "t2"});
        assert.deepEqual(await marked(), second);
        assert.deepEqual(printed("t1", "t2"), [`-${second[0]}`, `+${second[1]}`]);
        for (const [target, other, sign] of [["t2", "t3", "+"], ["t3", "t2", "-"]]) {
            await browser.go({file: "x.h", view: "compare", target, other});
            assert.deepEqual([await marked(), await browser.texts("#next-pair")], [third, []]);
            assert.deepEqual(printed(target, other), [sign + third]);
        }
    },

    async "an open macro stays that macro in another target, and a definition's link shows it live"() {
        const opened = () => browser.run(
            () => [...document.querySelectorAll(".fold")].map(fold => fold.dataset.name));

        await turns.open({file: "a.c", target: "t1"});
        await browser.click("#code .macro", "BOTH");
        await browser.click(".opened .macro", "B");
        await browser.click("#target-2");
        assert.deepEqual(await opened(), ["BOTH", "B"]);
        await browser.go({file: "a.c", target: "t2", view: "expansion", line: 24, why: "line"});
        await browser.click(".answer.chosen .deciding .uses .place a");
        assert.deepEqual(await browser.texts(".row.current .gutter + code:not(.dead)"),
                         ["#define LATE 1"]);
    },

    async "a macro's uses are those of where --uses"() {
        for (const [project, name] of [[turns, "B"], [turns, "N"], [knotty, "UTIL"]]) {
            const uses = JSON.parse(project.gmpp("where", "--uses", "--json", name));
            await project.open({macros: name});
            await browser.click("#macro-rows .to-uses");
            assert.deepEqual(await browser.texts("#uses .place"),
                             uses.map(({file, line}) => `${file}:${line}`));
            assert.ok(await browser.inSight("#uses-title"));
        }
        await turns.open({uses: "B"});
        assert.deepEqual(await browser.texts("#uses-rows td + td"), [
            "#define BOTH B + A", "t1", "#define BOTH A + B", "t2, t3",
            "int main = BOTH; through BOTH", "all"
        ]);
    },

    async "a macro opens a level at a time as show --depth does, tells its value, and steps back"() {
        const shown = async () => (await browser.texts(".row.current code"))[0].replaceAll(" ", "");
        const printed = depth =>
            twice.gmpp("show", "a.c:12", "--target", "t2", "--depth", String(depth))
                .replace(/\s/g, "");

        await twice.open({file: "a.c", target: "t2"});
        await browser.click("#code .macro", "TWICE");
        assert.equal(await shown(), printed(1));
        await browser.click(".opened .macro", "SIZE");
        await browser.click(".opened .call .macro", "SIZE");
        assert.equal(await shown(), printed(2));
        assert.deepEqual(await browser.run(() => [...document.querySelectorAll(".opened")].map(
                                               each => each.dataset.value)),
                         ["6", "3", "3"]);
        await browser.open(await browser.run(() => location.href));
        await browser.press("u", "u");
        assert.equal(await shown(), printed(1));
        await browser.click(".fold");
        assert.equal(await shown(), printed(0));
        await browser.click("#code .macro", "PAIR");
        await browser.press("x");
        assert.deepEqual((await browser.texts("#code .gutter + code")).slice(12, 14),
                         ["int pair[] = {2, 13}", " ;"]);
    },

    async "a definition leads to the text of the configuration that has it"() {
        const project =
            new Project({
                "Makefile": "V = 1\napp: ; echo '#define GEN $(V)' >gen.h && gcc a.c -o $@\n",
                "a.c": "#include \"gen.h\"\nint main = GEN;\n",
            })
                .reported()
                .reported("--config", "two", "--", "V=2");

        await project.open({macros: "GEN*"});
        assert.deepEqual(await browser.texts("#macro-rows td:last-child div"),
                         ["gen.h:1 in default", "gen.h:1 in two"]);
        await browser.click("#macro-rows div + div .place a");
        assert.deepEqual(await browser.texts(".row.current code"), ["#define GEN 2"]);
        await browser.go({file: "a.c", line: 2, why: "line", target: "default:app"});
        await browser.click(".answer + .answer .place a");
        assert.deepEqual(await browser.texts(".row.current code"), ["#define GEN 2"]);
        await browser.go({});
        await browser.choose("#macro-left", "two:*");
        assert.deepEqual(await browser.texts("#macro-head .path, #macro-rows :is(th, .value)"),
                         ["two", "default", "GEN", "2", "1"]);
    },

    async "a header that a target reads in two ways offers both"() {
        await knotty.open({file: "conf.h", target: "one", view: "expansion"});
        assert.deepEqual(await browser.texts("#way option"),
                         ["1 of 2: in main.1.o", "2 of 2: in util.1.o"]);
        assert.deepEqual(await browser.texts(".changed"), []);
        await browser.go({file: "conf.h", target: "one", view: "expansion", way: 2});
        assert.deepEqual(await browser.texts(".changed"), ["typedef short cell;"]);
    },
};

// None of this turns on the browser, so one is enough.
await inBrowsers(tests, {usual: "chromium"});
