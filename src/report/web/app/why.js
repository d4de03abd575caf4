// The panel that says what `gmpp why` would of a line.
"use strict";

/**
 * @typedef {object} Answer One explanation, and who has it.
 * @property {boolean} live
 * @property {Place | null} from
 * @property {Condition[]} conditions
 * @property {Stretch | undefined} stretch
 * @property {Map<number, number[]>} units By target.
 */

/**
 * @param {Sheet} sheet
 * @param {number[]} ids
 */
function useList(sheet, ids) {
    return ids.length > 0 && make("ul.uses", ids.map(id => {
               const [name, parameters, body, place, depth, pasted] =
                   /** @type {Use} */ (sheet.pool[id]);
               const item = make(
                   name === route.why ? "li.asked" : "li",
                   make("code",
                        having(linkTo({macros: name}, name), {title: "Its value in each target"}),
                        parameters,
                        body ? ` = ${body}`
                             : make("i", body === null ? " is undefined" : " is empty")),
                   place && placeLink(place), pasted > 0 && make("span.tag", "named by pasting"));
               item.style.setProperty("--depth", String(Math.min(depth, 8)));
               return item;
           }));
}

/**
 * @param {Sheet} sheet
 * @param {Condition} condition
 */
function conditionStep(sheet, [file, line, text, held, uses]) {
    const verdict = text === "#else" ? "taken" : held ? "true" : "false";

    return make("div.step",
                make("div.lead", make("code", text), make(`span.verdict.${verdict}`, verdict),
                     placeLink([file, line])),
                useList(sheet, uses));
}

/**
 * @param {Sheet} sheet
 * @param {Stretch} stretch
 */
function expansionStep(sheet, [first, last, lines, , uses]) {
    const lead = first < last ? `lines ${first}-${last} expand to` : "expands to";
    const code =
        joinLines(lines).map((piece, i) => i ? piece : piece[0] + piece.slice(1).trimStart());

    return make("div.step", make("div.lead.quiet", lines.length > 0 ? lead : `${lead} nothing`),
                lines.length > 0 && addCode(make("pre"), code), useList(sheet, uses));
}

/**
 * Returns the different explanations of a line, with that of the scene's own readings first.
 * @param {Scene} scene
 * @param {number} line
 */
function answersFor({sheet, version, target: chosen, way}, line) {
    /** @type {Map<string, Answer>} */
    const answers = new Map();
    const all = sheet.targets.flatMap(
        target => sheet.readingsOf(target).map(reading => ({target, reading})));
    /** @type {Answer[]} */
    const first = [];

    for (const {target, reading} of all.filter(each => each.reading.version === version)) {
        const facts = {
            live: !sheet.marks(reading.outcome.dead)[line],
            from: reading.from,
            conditions: sheet.conditionsTo(reading, line),
            stretch: sheet.stretches(reading.outcome)[line],
        };
        const answer = obtain(answers, JSON.stringify(facts), () => ({...facts, units: new Map()}));
        answer.units.set(target, (answer.units.get(target) ?? []).concat(reading.units));
        if (target === chosen && (!way || way.outcome === reading.outcome))
            first.push(answer);
    }
    return [...new Set([...first, ...answers.values()])];
}

/**
 * Returns a list that opens to show all of a long one.
 * @param {HTMLElement[]} items
 */
function folded(items) {
    const shown = items.length > 6 ? 4 : items.length;

    return make("div.holders", items.slice(0, shown),
                shown < items.length &&
                    make("details", make("summary", `and ${items.length - shown} more`),
                         items.slice(shown)));
}

/**
 * @param {Scene} scene
 * @param {Answer} answer
 */
function answerCard({sheet, target: chosen}, answer) {
    const verdict = answer.live ? "live" : "dead";
    const holders =
        [...answer.units]
            .sort(([a], [b]) => Number(b === chosen) - Number(a === chosen))
            .map(([target, units]) => {
                const readers = new Set(sheet.readingsOf(target).flatMap(reading => reading.units));
                const whole = new Set(units).size === readers.size && !sheet.stale.has(target);
                return make("div.holder", targetName(target),
                            !whole && make("small", `, in ${sheet.unitNames(units)}`));
            });

    return make(answer.units.has(chosen ?? -1) ? "section.answer.chosen" : "section.answer",
                make("header", folded(holders), make(`span.verdict.${verdict}`, verdict)),
                answer.from && make("div.step.quiet", "as included from ", placeLink(answer.from)),
                answer.conditions.map(condition => conditionStep(sheet, condition)),
                answer.stretch && expansionStep(sheet, answer.stretch),
                answer.conditions.length === 0 && !answer.stretch &&
                    make("div.step.quiet", "No condition leads here, and no macro is expanded."));
}

/**
 * @param {Scene} scene
 * @param {number} line
 */
function showWhy(scene, line) {
    const {sheet, version} = scene, all = [...site.targets.keys()];
    /** @type {[string, (target: number) => boolean][]} */
    const silences = [
        ["Unknown, since the results are stale", target => sheet.stale.has(target)],
        [
            "Has another text of this file",
            target => sheet.readingsOf(target).some(reading => reading.version !== version)
        ],
        ["Does not read this file", target => !sheet.targets.includes(target)],
    ];

    fill(byId("why-title"), "Why ", make("code", `${sheet.name}:${line}`));
    fill(byId("answers"), answersFor(scene, line).map(answer => answerCard(scene, answer)),
         silences.map(
             ([words, holds]) =>
                 all.some(holds) &&
                 make("p.silent.quiet", `${words}: ${briefList(all.filter(holds).map(labelOf))}`)));
    byId("answers").scrollTop = 0;
    byId("answers").querySelector(".asked")?.scrollIntoView({block: "nearest"});
}
