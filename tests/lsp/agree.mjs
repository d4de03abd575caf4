// Holds the server's answers against those of the commands, for the results in the current folder.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import {fileURLToPath} from "node:url";

import {Editor, linesOf} from "./editor.mjs";

export function gmpp(...words) {
    return execFileSync("gmpp", words, {encoding: "utf8", maxBuffer: Infinity, stdio: "pipe"});
}

const json = (...words) => JSON.parse(gmpp(...words, "--json"));
const names = text => [...text.matchAll(/`([^`]+)`/g)].map(match => match[1]);
const boardOf = name => name.replace(/, in .*/, "");
const sorted = items => [...new Set(items)].sort();

/** Returns the text of a hover's blocks in one language, for each board. */
export function blocks(hover, language) {
    const found = {};

    for (const [, heading, text] of (hover ?? "")
             .matchAll(new RegExp(`^(\`[^\`].*)\n\`\`\`${language}\n([^]*?)^\`\`\`$`, "gm")))
        for (const board of names(heading).map(boardOf))
            found[board] = (found[board] ?? "") + text;
    return found;
}

/** Compares the dimming of some files with `gmpp dead`, and returns how many ranges there were. */
export async function agreesWithDead(files, board = {}) {
    const dead =
        json("dead", ...Object.entries(board).flatMap(([key, name]) => [`--${key}`, name]));
    const editor = await Editor.start(board);
    let count = 0;

    for (const file of files) {
        const wanted = dead.filter(range => range.path === path.resolve(file));
        assert.deepEqual(linesOf(await editor.regions(file)),
                         wanted.map(range => [range.first, range.last]), file);
        editor.close(file);
        count += wanted.length;
    }
    await editor.stop();
    return count;
}

async function agreesWithWhy(editor, file, line, label) {
    const {answers} = json("why", `${file}:${line}`);
    const hover = await editor.hover(file, "#", line), said = blocks(hover, "text");
    const live = sorted(answers.filter(each => ["live", "mixed"].includes(each.verdict))
                            .flatMap(each => each.targets.map(label)));
    const hint = (await editor.hints(file)).find(each => each.position.line + 1 >= line);

    assert.deepEqual(sorted(names(/^\*\*live in .*/m.exec(hover)[0])), live, `${file}:${line}`);
    assert.deepEqual(sorted(hint.tooltip?.split(", ") ?? []), live, `${file}:${line}`);
    for (const {targets, readings} of answers.filter(each => each.verdict !== "unread"))
        for (const test of readings.flatMap(reading => reading.conditions))
            for (const board of targets.map(label))
                assert.ok(said[board].includes(`${test.file}:${test.line}: ${test.text}  is `));
}

/** Returns how many calls were compared. */
async function agreesWithExpand(editor, file, line, label) {
    const text = editor.texts.get(file).split("\n")[line - 1], calls = new Map();

    for (const {targets, readings} of json("expand", `${file}:${line}`).answers)
        for (const reading of readings.filter(each => each.first_line === each.last_line))
            for (const step of reading.steps.filter(each => each.level === 1 && each.place))
                if (text.split(step.macro).length === 2)
                    calls.set(step.macro, [...calls.get(step.macro) ?? [], {step, targets}]);
    for (const [name, seen] of calls) {
        const said = blocks(await editor.hover(file, name, line), "c");
        for (const {step, targets} of seen)
            for (const board of targets.map(label))
                for (const part of [`// ${step.place}\n`, ` ${step.body}`.trim(), step.value ?? ""])
                    assert.ok(said[board].includes(part),
                              `${file}:${line}: ${part} in ${said[board]}`);
        const places = await editor.ask("textDocument/definition", editor.at(file, name, line));
        const tail = place => path.basename(place);
        assert.deepEqual(
            sorted(places.map(({uri, range}) =>
                                  tail(`${fileURLToPath(uri)}:${range.start.line + 1}`))),
            sorted(seen.map(({step}) => tail(step.place)).filter(place => /:\d+$/.test(place))));
        for (const {uri, range: {start, end}} of places)
            assert.equal(fs.readFileSync(new URL(uri), "utf8")
                             .split("\n")[start.line]
                             .slice(start.character, end.character),
                         name);
    }
    return calls.size;
}

/** Compares one in so many of the files' conditionals and lines of code, and returns the counts. */
export async function agreesOnLines(files, conditionStride, codeStride) {
    const editor = await Editor.start(), {boards} = await editor.next("gmpp/status");
    const label = ({config, target}) =>
        boards.find(each => each.config === config && each.target === target).label;
    const counts = {conditions: 0, calls: 0};
    let conditions = 0, code = 0;

    for (const file of files) {
        editor.put(file);
        for (const [index, text] of editor.texts.get(file).split("\n").entries()) {
            // An include guard has no hint.
            if (/^#\s*(if|elif|else)(?!.*_[hH]\b)/.test(text) &&
                conditions++ % conditionStride === 0) {
                await agreesWithWhy(editor, file, index + 1, label);
                counts.conditions++;
            } else if (/^[^#]*;/.test(text) && code++ % codeStride === 0) {
                counts.calls += await agreesWithExpand(editor, file, index + 1, label);
            }
        }
        editor.close(file);
    }
    await editor.stop();
    return counts;
}
