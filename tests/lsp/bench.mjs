// node bench.mjs [EDITS]: times the server on Lua, which is in the current folder, recorded in 40
// configurations. Times are the medians of round trips as an editor sees them, and are set against
// the unit's own -E. Memory is the sum of the peaks of the server and of its workers, sampled every
// 50 ms.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import fs from "node:fs";
import {setTimeout} from "node:timers/promises";

import {gmpp} from "./agree.mjs";
import {Editor} from "./editor.mjs";

const BOARDS = 40, EDITS = Number(process.argv[2] ?? 1000);
const verdict = isMet => isMet ? "met" : "MISSED";

function preprocessTime(file) {
    const {directory, arguments: words} =
        JSON.parse(fs.readFileSync("preprocessed/b0/compile_commands.json"))
            .find(entry => entry.file.endsWith(file));
    const command =
        words.filter((word, i) => !["-c", "-o"].includes(word) && words[i - 1] !== "-o");

    execFileSync("hyperfine",
                 ["-N", "-r", "21", "--export-json", "times.json", `${command.join(" ")} -E`],
                 {cwd: directory, stdio: "ignore"});
    return JSON.parse(fs.readFileSync(`${directory}/times.json`)).results[0].median * 1000;
}

async function row(name, base, most, items, action, pause = 0) {
    const times = [];

    for (const item of items) {
        await setTimeout(pause);
        const start = performance.now();
        await action(item);
        times.push(performance.now() - start);
    }
    times.sort((a, b) => a - b);
    const [median, high] = [0.5, 0.9].map(share => times[Math.floor(times.length * share)]);
    console.log(`  ${name.padEnd(24)} ${median.toFixed(1).padStart(6)} ms ${
        (median / base).toFixed(2)} times (nine in ten within ${
        (high / base).toFixed(2)})   goal <= ${most} times   ${verdict(median <= most * base)}`);
}

function peak(pid) {
    try {
        return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`))[1]) / 1024;
    } catch {
        return 0; // it has ended
    }
}

for (let i = 0; i < BOARDS; i++)
    gmpp("run", "--config", `b${i}`, "--",
         `CFLAGS=-DLUA_USE_POSIX -DLUAI_MAXCCALLS=${200 + i} ${i % 2 ? "-DLUA_32BITS" : ""} ${
             i % 3 ? "" : "-DLUAI_ASSERT"}`);
gmpp("dead");

const editor = await Editor.start({config: "b0", target: "src/lua"});
// A usual source, and the one with the most macros.
for (const file of ["src/ldo.c", "src/lvm.c"]) {
    const base = preprocessTime(file), text = fs.readFileSync(file, "utf8"), places = [];
    console.log(`${file}: -E takes ${base.toFixed(1)} ms`);
    const dimmed = (await editor.regions(file)).length;
    assert.ok(dimmed > 0);
    await editor.hints(file);
    for (const [line, words] of text.split("\n").entries()) {
        const name = /\b\w+(?=\()/.exec(words)?.[0];
        if (name && line % 7 === 0 && await editor.hover(file, name, line + 1))
            places.push(editor.at(file, name, line + 1));
    }
    await row("hover, traced", base, 1, places, place => editor.ask("textDocument/hover", place));
    await row("dimming after an edit", base, 3, Array(21).keys(),
              async i => assert.equal((await editor.regions(file, `int edit${i};\n${text}`)).length,
                                      dimmed),
              100);
    editor.close(file);
}

const file = "src/ldo.c", text = fs.readFileSync(file, "utf8"), own = [];
let most = 0;
const sampler = setInterval(() => {
    most =
        Math.max(most, [editor.child.pid, ...editor.workers()].map(peak).reduce((a, b) => a + b));
}, 50);
for (let i = 1; i <= EDITS; i++) {
    await editor.regions(file, `int edit_${i};\n${text}`);
    if (i % (EDITS / 10) === 0) {
        await editor.hints(file);
        await editor.hover(file, "LUAI_MAXCCALLS");
        own.push(peak(editor.child.pid));
    }
}
await editor.ask("textDocument/references", editor.at(file, "LUAI_MAXCCALLS"));
clearInterval(sampler);
console.log(`the server after ${EDITS / 10} and ${EDITS} edits: ${own[0].toFixed(1)} and ` +
            `${own.at(-1).toFixed(1)} MiB; with its workers, at most ${most.toFixed(0)} MiB   ` +
            `goal level, < 256 MiB   ${verdict(own.at(-1) < own[0] + 1 && most < 256)}`);
await editor.stop();
