// Holds what the open page shows against what the commands print.
import assert from "node:assert/strict";

import {browser} from "./rig.mjs";

const sortedSet = items => [...new Set(items)].sort();
const bare = text => text.replace(/\s+/g, "");

/** Returns each different answer of `gmpp why --json` for each target, worded as in the panel. */
function printedAnswers({answers}, namesConfigs) {
    const uses = macros => macros
                               .map(({name,
                                      parameters,
                                      value,
                                      defined,
                                      comes_to,
                                      place,
                                      pasted}) => [name,
                                                   parameters,
                                                   value ? `=${value}`
                                                   : defined ? "is empty"
                                                             : "is undefined",
                                                   comes_to && `comes to ${comes_to}`,
                                                   place,
                                                   pasted ? "named by pasting" : "",
    ].join("")).join("");
    const test = ({file, line, text, holds, values, macros}) =>
        `${text}${text === "#else" ? "taken" : holds}${file}:${line}${
            values ? `with its values:${values}` : ""}${uses(macros)}`;
    const expanded = ({first, last, text, macros}) =>
        `${first < last ? `lines ${first}-${last} expand to` : "expands to"}${text || "nothing"}${
            uses(macros)}`;

    return answers.flatMap(
        ({readings, targets}) =>
            readings.flatMap(({from, live, conditions, constant, expansion}) => {
                const steps = [
                    from && `as included from ${from}`,
                    ...conditions.map(test),
                    constant &&
                        `if (${constant.text}) always ${constant.holds}${uses(constant.macros)}`,
                    expansion && expanded(expansion),
                ];
                return targets.map(({config, target}) =>
                                       `${namesConfigs ? `${config}:` : ""}${target ?? config}: ${
                                           live ? "live" : "dead"} ${bare(steps.join(""))}`);
            }));
}

/** In the page: the same from the panel's cards. */
function shownAnswers() {
    const order = [".from", ".earlier .step", ".deciding .step", ".constant", ".expansion"];

    return [...document.querySelectorAll(".answer")].flatMap(card => {
        const steps =
            order.flatMap(part => [...card.querySelectorAll(part)].map(step => step.textContent));
        const verdict = card.querySelector("header .verdict").textContent;
        return [...card.querySelectorAll(".holder .path")].map(
            target => `${target.textContent}: ${verdict} ${steps.join("").replace(/\s+/g, "")}`);
    });
}

/** Checks a line's panel and its gutter. The file must be open, with one text in all targets. */
export async function agreesWithWhy(project, file, line) {
    const printed = project.gmpp("why", "--json", `${file}:${line}`);
    const answer = JSON.parse(printed),
          namesConfigs = await browser.run(() => site.configs.length > 1);
    const wanted = printedAnswers(answer, namesConfigs);
    await browser.run(line => amend({line: String(line), why: "line"}), line);
    await browser.run(() => new Promise(resolve => setTimeout(resolve)));
    assert.ok(wanted.length > 0, printed);
    assert.deepEqual(sortedSet(await browser.run(shownAnswers)), sortedSet(wanted));

    const [labels, states] = await browser.run(
        () => [[...document.querySelectorAll(".stripes b")].map(stripe => stripe.title),
               document.querySelector(".current .gutter").dataset.states]);
    const has = (label, verdict) => wanted.some(each => each.startsWith(`${label}: ${verdict} `));
    assert.equal(states, labels.map(label => has(label, "live") + 2 * has(label, "dead")).join(""),
                 printed);
    return states;
}

export async function agreesWithShow(project, file, target, config = "default") {
    const filled = text => text.split("\n").filter(line => line.trim());

    await browser.go({file, target: `${config}:${target}`, view: "expansion"});
    assert.deepEqual(filled((await browser.texts("#code code + code")).join("\n")),
                     filled(project.gmpp("show", file, "--target", target, "--config", config)));
}

/** Checks the macro table, which must have a column for each target, and all its rows in sight. */
export async function agreesWithMacros(project, ...globs) {
    const wanted = JSON.parse(project.gmpp("macros", "--json", ...globs));
    const merged =
        await browser.run(() => [...document.querySelectorAll("#macro-head [title]")].map(
                              head => head.title.split("\n")));
    const rows = await browser.run(
        () => [...document.querySelectorAll("#macro-rows tr")].map(
            row => [...row.children].map(cell => cell.matches("th") ? cell.textContent : [
                ...cell.children
            ].map(each => each.textContent.replaceAll("\u00a0", " ")).sort())));
    const cellOf = (values, label, isMerged) => {
        const own =
            values.filter(({config, target}) => [target, `${config}:${target}`].includes(label));
        const units = own.reduce((sum, value) => sum + value.unit_count, 0);
        const cell = own.filter(value => value.defined)
                         .map(({parameters, value, unit_count}) =>
                                  (parameters ? `${parameters} ` : "") + (value || "(empty)") +
                                  (unit_count < units
                                       ? ` in ${isMerged ? "some units" : `${unit_count}/${units}`}`
                                       : ""));
        return cell.length > 0 ? cell.sort() : ["(undefined)"];
    };

    assert.ok(wanted.length > 0);
    assert.deepEqual(rows.map(([name]) => name).sort(), wanted.map(({name}) => name).sort());
    for (const {name, values} of wanted)
        merged.forEach((labels, column) => labels.forEach(
                           label => assert.deepEqual(rows.find(row => row[0] === name)[column + 1],
                                                     cellOf(values, label, labels.length > 1),
                                                     `${name} in ${label}`)));
    assert.ok(merged.length > 0);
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

    assert.deepEqual(await browser.texts("#code code.removed"), marked("-"));
    assert.deepEqual(await browser.texts("#code code.added"), marked("+"));
}
