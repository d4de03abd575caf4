// Holds what the open page shows against what the commands print.
import assert from "node:assert/strict";

import {browser} from "./rig.mjs";

const squeezed = text => text.replace(/\s+/g, " ").trim();
const sortedSet = items => [...new Set(items)].sort();

/** Returns each different answer of `gmpp why` for each target, as one string. */
function printedAnswers(printed) {
    const answers = [];

    for (const block of printed.split(/\n\n(?=\S)/).slice(1)) {
        const [, headings, body] = block.match(/^((?:\S.*\n?)+)([^]*)$/);
        for (const [, target, verdict] of headings.matchAll(/^([^,\n]+).*: (live.*|dead)$/gm))
            for (const reading of body.split(/^(?= as included from)/m))
                answers.push(`${target}: ${reading.startsWith(" as") ? "" : verdict} ${reading}`);
    }
    return sortedSet(answers.map(squeezed));
}

/** In the page: words the panel's cards as `gmpp why` would. */
function shownAnswers() {
    const text = (within, selector) => within.querySelector(selector)?.textContent ?? "";
    const use = item =>
        text(item, "code") +
        (text(item, ".place") &&
         ` [${text(item, ".place")}${text(item, ".tag") && `; ${text(item, ".tag")}`}]`);
    const lead = (step, verdict) =>
        step.matches(".quiet") ? (text(step, ".place") && `${step.textContent}: ${verdict}`)
        : text(step, ".verdict")
            ? `${text(step, ".place")}: ${text(step, "code")} is ${text(step, ".verdict")}`
            : text(step, ".lead") + (text(step, "pre") && `: ${text(step, "pre")}`);

    return [...document.querySelectorAll(".answer")].flatMap(card => {
        const verdict = text(card, "header .verdict");
        const body =
            [
                ...card.querySelectorAll(".step")
            ].flatMap(step => [lead(step, verdict), ...[...step.querySelectorAll("li")].map(use)])
                .join(" ");
        return [...card.querySelectorAll(".holder .path")].map(
            target => `${target.textContent}: ${body.startsWith("as") ? "" : verdict} ${body}`);
    });
}

/** Checks a line's panel and its gutter. The file must be open, with one text in all targets. */
export async function agreesWithWhy(project, file, line) {
    const printed = project.gmpp("why", `${file}:${line}`), wanted = printedAnswers(printed);
    await browser.run(line => amend({line: String(line), why: "line"}), line);
    await browser.run(() => new Promise(resolve => setTimeout(resolve)));
    assert.ok(wanted.length > 0, printed);
    assert.deepEqual(sortedSet((await browser.run(shownAnswers)).map(squeezed)), wanted);

    const [labels, states] = await browser.run(
        () => [[...document.querySelectorAll(".stripes b")].map(stripe => stripe.title),
               document.querySelector(".current .gutter").dataset.states]);
    const has = (label, verdict) =>
        wanted.some(answer => answer.startsWith(`${label}: `) &&
                              answer.slice(label.length).match(/: (live|dead)/)[1] === verdict);
    assert.equal(states, labels.map(label => has(label, "live") + 2 * has(label, "dead")).join(""),
                 printed);
    return states;
}

export async function agreesWithShow(project, file, target) {
    const filled = text => text.split("\n").filter(line => line.trim());

    await browser.go({file, target, view: "expansion"});
    assert.deepEqual(filled((await browser.texts("#code code + code")).join("\n")),
                     filled(project.gmpp("show", file, "--target", target)));
}

/** Checks the macro table, which must have a column for each target, and all its rows in sight. */
export async function agreesWithMacros(project, ...globs) {
    const wanted = JSON.parse(project.gmpp("macros", "--json", ...globs));
    const labels = await browser.texts("#macro-head .path");
    const rows = await browser.run(
        () => [...document.querySelectorAll("#macro-rows tr")].map(
            row => [...row.children].map(cell => cell.matches("th") ? cell.textContent : [
                ...cell.children
            ].map(each => each.textContent.replaceAll("\u00a0", " ")).sort())));
    const cellOf = (values, label) => {
        const own =
            values.filter(({config, target}) => [target, `${config}:${target}`].includes(label));
        const units = own.reduce((sum, value) => sum + value.unit_count, 0);
        const cell = own.filter(value => value.defined)
                         .map(({parameters, value, unit_count}) =>
                                  (parameters ? `${parameters} ` : "") + (value || "(empty)") +
                                  (unit_count < units ? ` in ${unit_count}/${units}` : ""));
        return cell.length > 0 ? cell.sort() : ["(undefined)"];
    };

    assert.ok(wanted.length > 0);
    assert.deepEqual(Object.fromEntries(rows.map(([name, ...cells]) => [name, cells.slice(0, -1)])),
                     Object.fromEntries(wanted.map(
                         ({name, values}) => [name, labels.map(label => cellOf(values, label))])));
    for (const {name, values} of wanted)
        for (const {place, defined} of values.filter(value => value.place))
            assert.ok(rows.find(row => row[0] === name)
                          .at(-1)
                          .join()
                          .includes(defined ? place : `#undef at ${place}`),
                      `${name} at ${place}`);
}

/** Checks the two sides of a comparison against what `gmpp diff` printed. */
export async function agreesWithDiff(printed) {
    const marked = sign =>
        printed.split("\n").slice(2).filter(line => line[0] === sign).map(line => line.slice(1));

    assert.ok(marked("+").length > 0);
    assert.deepEqual(await browser.texts("code.removed"), marked("-"));
    assert.deepEqual(await browser.texts("code.added"), marked("+"));
}
