#!/usr/bin/env bats
# gmpp lsp, as an editor hears it. tests/lsp/editor.mjs plays the editor.
# shellcheck disable=SC2016 # make and node expand these

load common
load builds

# session: runs stdin as JavaScript in the tree. No server may leave a temporary file.
session() {
    need node
    {
        echo "import assert from 'node:assert/strict'; import fs from 'node:fs';"
        echo "import {execFileSync} from 'node:child_process';"
        echo "import {Editor, frame, linesOf, MODERN, uriOf} from '$TOP/tests/lsp/editor.mjs';"
        echo "import {agreesOnLines, agreesWithDead, blocks, gmpp} from '$TOP/tests/lsp/agree.mjs';"
        cat
    } >session.mjs
    (cd tree && node ../session.mjs)
    [ -z "$(ls -A tmp)" ]
}

# Two boards, a and b, each with its own made.h.
boards() {
    put board.h '#if BOARD == 1' '#define PINS 8' '#else' '#define PINS (4 * 4)' '#define RADIO' '#endif' \
        '#define TWICE(x) ((x) + (x))'
    put main.c '#include "board.h"' '#include "made.h"' '#if PINS > 8' 'int wide = TWICE(PINS);' '#else' \
        'int narrow = MADE;' '#endif' '#if 0' 'never' '#endif' 'int main(void) { return __LINE__; }'
    makefile <<'END'
all: a b
a: N = 1
b: N = 2
a b: ; mkdir -p $@.d && printf '\n#define MADE $N0\n' >$@.d/made.h && cc -I$@.d -DBOARD=$N main.c -o $@
END
}

@test "dimming, hover, hints and definitions agree with the commands on the example" {
    cp -r "$TOP/examples/mcp/." tree
    session <<'END'
gmpp("run");
const files = ["mcp/dma.c", "mcp/send.c", "mcp/mcp.h", "include/gm_config.h", "include/lanai.h"];
assert.ok(await agreesWithDead(files) > 4);
assert.ok(await agreesWithDead(files, {target: "gmcp_l4_4k"}) > 8);
const {conditions, calls} = await agreesOnLines(["mcp/dma.c", "mcp/send.c"], 1, 3);
assert.ok(conditions > 4 && calls > 4);
END
}

@test "unsaved text counts, in a header too, and is written nowhere in the tree" {
    boards
    session <<'END'
gmpp("run");
const editor = await Editor.start({target: "a"}), saved = fs.readFileSync("board.h", "utf8");
assert.deepEqual(linesOf(await editor.regions("main.c")), [[4, 4], [9, 9]]);
editor.put("board.h", saved.replace("PINS 8", "PINS 3 * 11"));
await editor.dims("main.c", [[6, 6], [9, 9]]);
assert.equal(blocks(await editor.hover("main.c", "TWICE"), "c").a,
    "// board.h:7\n#define TWICE(x) ((x) + (x))\n/* one step */ ((PINS) + (PINS))\n" +
    "/* expands to */ ((3 * 11) + (3 * 11))\n/* value */ 66\n");
// A header that has never been saved, and that no recorded unit read.
editor.put("new.h", "#undef PINS\n#define PINS 1\n#if BOARD == 2\nint b;\n#endif\n");
editor.put("board.h", `${saved}#include "new.h"\n`);
await editor.dims("new.h", [[4, 4]]);
assert.match(await editor.hover("main.c", "PINS"), /`a`, `b`\n```c\n\/\/ new.h:2\n/);
// An update records what is saved.
await editor.ask("workspace/executeCommand", {command: "gmpp.update"});
assert.match(gmpp("show", "main.c", "--target", "b", "--as-recorded"), /wide/);
editor.close("board.h");
assert.match(await editor.hover("main.c", "PINS"), /board.h:2/);
assert.equal(fs.readFileSync("board.h", "utf8"), saved);
assert.deepEqual(fs.readdirSync("."), ["Makefile", "board.h", "main.c", "preprocessed"]);
assert.equal(await editor.stop(), 0);
END
}

@test "a board is chosen with no restart, and another answers for the code that it skips" {
    boards
    session <<'END'
gmpp("run");
const editor = await Editor.start({target: "b"});
const run = async (title, ...place) => editor.ask("workspace/executeCommand",
    (await editor.actions("main.c", ...place)).find(action => action.title.includes(title)).command);
assert.deepEqual(linesOf(await editor.regions("main.c")), [[6, 6], [9, 9]]);
assert.match(await editor.hover("main.c", "narrow"), /^\*\*live in 1 of 2 boards\*\*: `a`\n\n`b`\n```text\ndead/);
const [made, ...others] = await editor.ask("textDocument/definition", editor.at("main.c", "MADE"));
assert.deepEqual([fs.readFileSync(new URL(made.uri), "utf8"), made.range.start, others],
    ["\n#define MADE 10\n", {line: 1, character: 8}, []]);
const copy = new URL(made.uri).pathname;
editor.put(copy);
assert.match(await editor.hover(copy, "MADE"), /\n`a`\n```c\n\/\/ a.d\/made.h:2\n#define MADE 10\n/);
editor.close(copy);
assert.deepEqual(await editor.ask("textDocument/definition", editor.at("main.c", "main")), []);
for (const [title, words] of [["How do I", ["why", "--how", "main.c:6", "--target", "b"]],
    ["steps", ["expand", "main.c:6"]], ["file expanded", ["show", "main.c", "--target", "b"]]]) {
    await run(title, "narrow");
    const {uri} = await editor.next("window/showDocument");
    assert.equal(fs.readFileSync(new URL(uri), "utf8"), gmpp(...words));
}
await Promise.all([editor.dims("main.c", [[4, 4], [9, 9]]), run("Choose a,", "narrow")]);
await editor.next("gmpp/status", ({chosen}) => chosen[0]?.label === "a");
await run("Choose a board", "narrow");
const {id, params} = await editor.take(each => each.method === "window/showMessageRequest");
assert.deepEqual(params.actions.map(each => each.title), ["All boards", "a", "b"]);
editor.send({id, result: params.actions[0]});
await editor.dims("main.c", [[9, 9]]);
await editor.stop();
END
}

@test "references are the uses that where finds, and a switch leads to where it is set" {
    boards
    put radio.c '#ifdef RADIO' '#endif' '#ifdef ELSEWHERE' '#endif' 'int n = BOARD;' '#define SAME(BOARD) 1'
    put port.h '#define ELSEWHERE'
    sed -i 's/ main.c / main.c radio.c /' tree/Makefile
    session <<'END'
gmpp("run");
// The editor's own folder has no results.
const editor = await Editor.start({target: "a"}, MODERN, "..");
const places = async (method, place, includeDeclaration) =>
    (await editor.ask(`textDocument/${method}`, {...editor.at(...place), context: {includeDeclaration}}))
        .map(({uri, range}) => `${uri.split("/").pop()}:${range.start.line + 1}`).sort();
editor.put("main.c", `${fs.readFileSync("main.c")}int unsaved = PINS;\n`);
editor.put("radio.c");
assert.deepEqual(gmpp("where", "PINS", "--uses").match(/main.c:\d+/g), ["main.c:3", "main.c:4"]);
assert.deepEqual(await places("references", ["main.c", "PINS"], false), ["main.c:12", "main.c:3", "main.c:4"]);
assert.deepEqual(await places("references", ["radio.c", "RADIO"], true), ["board.h:5", "radio.c:1"]);
assert.deepEqual(await places("references", ["main.c", "main"], true), []);
assert.deepEqual(await places("definition", ["radio.c", "RADIO"]), ["board.h:5"]);
assert.deepEqual(await places("definition", ["radio.c", "ELSEWHERE"]), ["port.h:1"]);
assert.deepEqual(await places("definition", ["radio.c", "BOARD"]), ["Makefile:4"]);
assert.deepEqual(await places("definition", ["radio.c", "BOARD) 1"]), []);
await editor.stop();
END
}

@test "the findings of lint are warnings beside the dimming, and follow the unsaved text" {
    put main.c '#define USE_UART6' '#ifdef USE_USART6' 'int uart;' '#endif' '#ifdef USE_UART6' '#endif'
    put Makefile 'main.o:'
    session <<'END'
gmpp("run");
const editor = await Editor.start({}, {}), text = fs.readFileSync("main.c", "utf8");
const warned = async version => (await editor.next("textDocument/publishDiagnostics",
    params => params.version === version && params.diagnostics.length === 2)).diagnostics;
const [hint, warning] = await warned(editor.put("main.c"));
assert.deepEqual([hint.severity, warning.severity, warning.code], [4, 2, "misspelt-switch"]);
assert.deepEqual(warning.range, {start: {line: 1, character: 7}, end: {line: 1, character: 17}});
assert.throws(() => gmpp("lint"), ({stdout}) => stdout.includes(warning.message));
assert.equal((await warned(editor.put("main.c", `\n${text}`)))[1].range.start.line, 2);
editor.put("main.c", text.replace("USART", "UART"));
await editor.next("textDocument/publishDiagnostics", ({diagnostics}) => diagnostics.length === 0);
await editor.stop();
END
}

@test "a plain editor gets hints tagged Unnecessary, and a file of another board's is all dimmed" {
    sources main.c only.c stray.c
    put Makefile 'all: ; cc main.c -o a && cc main.c only.c -o b'
    session <<'END'
gmpp("run");
const editor = await Editor.start({target: "a"}, {});
const dimmed = async file => editor.put(file) &&
    (await editor.next("textDocument/publishDiagnostics", ({uri}) => uri === uriOf(file))).diagnostics;
const [hint, ...others] = await dimmed("only.c");
assert.deepEqual([linesOf([hint.range]), hint.severity, hint.tags, others], [[[1, 5]], 4, [1], []]);
assert.deepEqual(await dimmed("stray.c"), []);
assert.ok((await editor.hover("only.c", "V;")).startsWith(
    "The chosen board does not read this file.\n\nb\n// only.c:2\n#define V 0\n\nlive in 1 of 1 board: b\n"));
await editor.stop();
END
}

@test "no results, old results and a broken buffer are each told once, and nothing is dimmed" {
    boards
    echo '$(shell touch ran)' >>tree/Makefile
    session <<'END'
const editor = await Editor.start({}), text = fs.readFileSync("main.c", "utf8");
const told = () => editor.inbox.filter(each => each.method === "window/showMessage");
assert.deepEqual(await editor.regions("main.c"), []);
assert.match((await editor.next("window/showMessage")).message, /no results .* run `gmpp run`/);
assert.equal(await editor.hover("main.c", "PINS"), undefined);
assert.deepEqual(fs.readdirSync("."), ["Makefile", "board.h", "main.c"]);
gmpp("run");
await editor.dims("main.c", [[9, 9]]);
await editor.next("workspace/inlayHint/refresh");
for (const start of ["#if 1\n", "\n#include <[a](command:b)>\n"])
    assert.deepEqual(await editor.regions("main.c", start + text), []);
assert.deepEqual(await editor.hints("main.c"), []);
assert.match((await editor.next("window/showMessage")).message, /main.c .* does not preprocess: .*unterminated/);
assert.deepEqual(told(), []);
assert.equal((await editor.regions("main.c", text)).length, 1);
fs.appendFileSync("Makefile", "a: N = 3\n");
assert.match(await editor.hover("main.c", "PINS"), /^This may be wrong:[^]*Makefile has changed/);
assert.match((await editor.next("window/showMessage")).message, /Makefile has changed/);
assert.deepEqual([await editor.regions("main.c", text), await editor.hints("main.c"), told()], [[], [], []]);
const update = (await editor.actions("main.c", "wide")).find(each => each.title === "Run gmpp update");
editor.request("workspace/executeCommand", update.command);
await editor.dims("main.c", [[6, 6], [9, 9]]);
await editor.stop();
END
}

@test "a sweep's list is followed, and a chosen board that is gone is not said to skip the file" {
    put main.c '#if B == 1' 'int one;' '#elif B == 2' 'int two;' '#endif'
    put Makefile 'main.o: ; cc -DB=$B -c main.c'
    put list 1 2
    session <<'END'
gmpp("run", "--each", "B=@list");
const editor = await Editor.start();
assert.deepEqual(await editor.regions("main.c"), []);
assert.doesNotMatch(await editor.hover("main.c", "B =="), /live in 1 of 1/);
fs.writeFileSync("list", "1\n3\n");
assert.match(await editor.hover("main.c", "B =="), /live in 1 of 1/);
assert.match((await editor.next("window/showMessage")).message, /'3'.* no results[^]*'2'.* no longer/);
assert.ok((await editor.actions("main.c", "one")).some(each => each.title === "Run gmpp update"));
await editor.choose({config: "gone"});
assert.doesNotMatch(await editor.hover("main.c", "B =="), /chosen board/);
await editor.stop();
END
}

@test "results that came from elsewhere run nothing that needs --trust" {
    sources main.c
    script tree/wrap "[ ! -e '$PWD/armed' ] || touch '$PWD/ran'" 'exec "$@"'
    put Makefile 'main.o: ; gcc -wrapper ./wrap -c main.c'
    (cd tree && gmpp run -o ../made && cp -r ../made preprocessed)
    touch armed
    session <<'END'
const editor = await Editor.start();
assert.deepEqual(await editor.regions("main.c", "#if 0\nx\n#endif\n"), []);
assert.match((await editor.next("window/showMessage", ({message}) => /dimmed/.test(message))).message, /--trust/);
await editor.stop();
END
    [ ! -e ran ]
}

@test "the server goes on after gmpp has been installed again" {
    boards
    mkdir own
    cp -r "$GMPP_BUILD"/{bin,lib,share} own
    PATH=$PWD/own/bin:$PATH session <<'END'
gmpp("run");
const editor = await Editor.start();
fs.copyFileSync("../own/bin/gmpp", "../new");
fs.renameSync("../new", "../own/bin/gmpp");
assert.deepEqual(linesOf(await editor.regions("main.c")), [[9, 9]]);
await editor.stop();
END
}

@test "positions hold with CRLF, a BOM, Latin-1, tabs and wide characters, and paths through links" {
    mkdir 'tree/real é%20'
    ln -s 'real é%20' 'tree/a link'
    printf '%b' '\xef\xbb\xbf/* 😀 */\t#define ONE 1\r\n#define TICKS "```" "[x](y)"\r\n#if 0\r\n\t"😀é"\r\n#endif\r\n' \
        'char *s = "😀😀"; int a = ONE,\tb = __LINE__; char *t = TICKS; /* ONE */\r\n' >'tree/real é%20/a b.c'
    put 'real é%20/Makefile' "x: ; cc -c 'a b.c'"
    session <<'END'
gmpp("run", "-C", "a link", "-o", "a link/preprocessed");
const editor = await Editor.start({}, MODERN, "a link"), file = "a link/a b.c";
assert.deepEqual(await editor.regions(file, fs.readFileSync(file, "utf8").slice(1)),
    [{start: {line: 3, character: 0}, end: {line: 3, character: 6}}]);
const place = editor.at(file, "ONE,"), {range} = await editor.ask("textDocument/hover", place);
assert.deepEqual(range, {start: {line: 5, character: 26}, end: {line: 5, character: 29}});
assert.deepEqual(await editor.ask("textDocument/definition", place),
    [{uri: uriOf(file), range: {start: {line: 0, character: 17}, end: {line: 0, character: 20}}}]);
assert.match(await editor.hover(file, "__LINE__"), /\*\/ 6\n/);
assert.equal(await editor.hover(file, "ONE */"), undefined);
assert.match(await editor.hover(file, "TICKS;"), /\n````c\n[^]*"```" "\[x\]\(y\)"\n[^]*\n````\n\n$/);
editor.notify("textDocument/didChange", {textDocument: {...place.textDocument, version: 99}, contentChanges:
    [{range: {start: {line: 0, character: 21}, end: {line: 0, character: 22}}, text: "77"}]});
assert.match(await editor.hover(file, "ONE,"), /#define ONE 77\n/);
editor.put(file, "/* \ud83d 😀 \ude00 \\ud83d */ #define HALF 2\nint half = HALF;\n");
assert.deepEqual((await editor.ask("textDocument/definition", editor.at(file, "HALF;")))[0].range.start,
    editor.at(file, "HALF").position);
fs.writeFileSync("a link/old.h", "/* \xb0\xb1\xdf */ #define OLD 1\n", "latin1");
editor.put(file, '#include "old.h"\nint old = OLD;\n');
assert.deepEqual((await editor.ask("textDocument/definition", editor.at(file, "OLD")))[0].range,
    {start: {line: 0, character: 18}, end: {line: 0, character: 21}});
const latin = "/* é */ #if 'é' > 255\nint wide;\n#endif\n";
fs.writeFileSync("a link/old.h", latin, "latin1");
assert.equal(execFileSync("cc", ["-w", "-E", "-P", "a link/old.h"]).length, 0);
for (const text of [latin, `${latin}int more;\n`])
    assert.deepEqual(linesOf(await editor.regions("a link/old.h", text)), [[2, 2]]);
assert.match(await editor.hover("a link/old.h", "#if"), /#if 'é' > 255 +is false/);
await editor.stop();
END
}

@test "bad messages get the protocol's errors, and the server outlives them and its workers" {
    boards
    session <<'END'
gmpp("run");
const editor = new Editor(), code = async (...request) => (await editor.request(...request)).error?.code;
const raw = async text => { editor.child.stdin.write(text); return (await editor.take(each => each.id === null)).error.code; };
assert.equal(await code("textDocument/hover", {}), -32002);
await editor.ask("initialize", {capabilities: MODERN});
assert.equal(await raw(frame("{nonsense")), -32700);
assert.equal(await raw(frame("[".repeat(100000))), -32700);
assert.equal(await raw(frame("[]")), -32600);
assert.equal(await raw("Content-Length: -1\r\n\r\n{}"), -32700);
assert.equal(await raw(frame(" ".repeat(2 ** 26 + 1))), -32600);
assert.equal(await code("dimming", {}), -32601);
assert.equal(await code("textDocument/hover", {textDocument: {uri: uriOf("main.c")}, position: {line: -1}}), -32602);
assert.equal(await code("workspace/executeCommand", {command: "gmpp.how", arguments: [7]}), -32602);
editor.notify("textDocument/didOpen", {textDocument: {uri: "untitled:1", text: ""}});
editor.put("main.c");
const place = editor.at("main.c", "PINS");
assert.equal(await editor.ask("textDocument/hover", {...place, position: {line: 2 ** 31 - 1, character: 0}}), null);
// A stopped worker stands for a slow one.
const signal = name => editor.workers().forEach(pid => process.kill(pid, name));
await editor.hints("main.c");
signal("SIGSTOP");
const [lost, cancelled] = [code("textDocument/hover", place), code("textDocument/hover", place, 7)];
editor.notify("$/cancelRequest", {id: 7});
assert.equal(await cancelled, -32800);
signal("SIGKILL");
assert.ok([-32603, undefined].includes(await lost));
assert.match(await editor.hover("main.c", "PINS"), /board.h:2/);
editor.child.stdin.write(frame({id: 8, method: "textDocument/hover", params: place}) +
    frame({method: "textDocument/didChange", params: {...place, contentChanges: [{text: ""}]}}));
assert.equal((await editor.take(each => each.id === 8)).error.code, -32801);
assert.equal(await editor.stop(), 0);
END
    run -1 gmpp lsp </dev/null
}
