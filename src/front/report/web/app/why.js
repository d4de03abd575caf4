// The panel that says what `gmpp why` would of a line, with what decided it first.
"use strict";

/**
 * @typedef {object} Answer One explanation, and who has it.
 * @property {boolean} live
 * @property {Place | null} from
 * @property {Condition[]} conditions
 * @property {Condition | undefined} constant An `if (...)` on the line whose outcome is fixed.
 * @property {Stretch | undefined} stretch
 * @property {Map<number, number[]>} units By target.
 */
/** @typedef {{sheet: Sheet, holders: number[]}} Card The targets whose answer is being shown. */

/**
 * @param {Card} card
 * @param {Use[]} uses
 */
function useList({holders}, uses) {
    return uses.length > 0 &&
           make("ul.uses", uses.map(({name, parameters, body, place, value, depth, pasted}) => {
               const link =
                   having(linkTo({macros: name}, name), {title: "Its value in each target"});
               const item =
                   make(name === route.why ? "li.asked" : "li",
                        make("code", link, parameters,
                             body ? ` = ${body}`
                                  : make("i", body === null ? " is undefined" : " is empty")),
                        usesLink(name), value && make("span.comes", "comes to ", make("b", value)),
                        place && placeLink(place, holders),
                        pasted && make("span.tag", "named by pasting"));
               item.style.setProperty("--depth", String(Math.min(depth, 8)));
               return item;
           }));
}

/**
 * @param {Card} card
 * @param {Condition} condition
 */
function conditionStep(card, {file, line, text, held, values, uses}) {
    const verdict = text === "#else" ? "taken" : held ? "true" : "false";

    return make("div.step.test",
                make("div.lead", make("code", text), make(`span.verdict.${verdict}`, verdict),
                     placeLink([file, line], card.holders)),
                values && make("div.values.quiet", "with its values: ", make("code", values)),
                useList(card, card.sheet.pool.uses(uses)));
}

/**
 * @param {Card} card
 * @param {Condition} constant
 */
function constantStep(card, {text, held, uses}) {
    const verdict = held ? "true" : "false";

    return make("div.step.constant",
                make("div.lead", make("code", `if (${text})`),
                     make(`span.verdict.${verdict}`, `always ${verdict}`)),
                useList(card, card.sheet.pool.uses(uses)));
}

/**
 * @param {Card} card
 * @param {Stretch} stretch
 * @param {Condition | undefined} constant What that goes through is told there.
 */
function expansionStep(card, {first, last, lines, uses, refusal}, constant) {
    const {pool} = card.sheet,
          told = new Set(constant && pool.uses(constant.uses).map(use => use.name));
    const lead = first < last ? `lines ${first}-${last} expand to` : "expands to";
    const code = joinLines(
        lines.map(line => layOut(sliceLine(line, plainText(line).search(/\S|$/), Infinity))));

    return make("div.step.expansion",
                make("div.lead.quiet", lines.length > 0 ? lead : `${lead} nothing`),
                lines.length > 0 && addCode(make("pre"), code),
                refusal && make("div.quiet", `Its macros are not listed: ${refusal}.`),
                useList(card, pool.uses(uses).filter(use => !told.has(use.name))));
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
            live: !sheet.pool.marks(reading.outcome.dead)[line],
            from: reading.from,
            conditions: sheet.conditionsTo(reading, line),
            constant: sheet.pool.conditions(reading.outcome.constants)[line],
            stretch: sheet.pool.stretches(reading.outcome.stretches)[line],
        };
        const key = JSON.stringify(facts, (name, value) => name === "calls" ? undefined : value);
        const answer = obtain(answers, key, () => ({...facts, units: new Map()}));
        answer.units.set(target, (answer.units.get(target) ?? []).concat(reading.units));
        if (target === chosen && (!way || way.outcome === reading.outcome))
            first.push(answer);
    }
    return [...new Set([...first, ...answers.values()])];
}

/**
 * The last test decides that a line is dead. For a live one, all those of the innermost conditional
 * do: an #else says nothing without the tests that failed before it.
 * @param {Answer} answer
 */
function firstDeciding({live, conditions}) {
    return Math.max(live ? conditions.findLastIndex(({text}) => text.startsWith("#if"))
                         : conditions.length - 1,
                    0);
}

/**
 * @param {Scene} scene
 * @param {Answer} answer
 */
function answerCard({sheet, target: chosen}, answer) {
    const verdict = answer.live ? "live" : "dead",
          card = {sheet, holders: [...answer.units.keys()]};
    const steps = answer.conditions.map(condition => conditionStep(card, condition));
    const deciding = steps.splice(firstDeciding(answer));
    const holders =
        [...answer.units]
            .sort(([a], [b]) => Number(b === chosen) - Number(a === chosen))
            .map(([target, units]) => {
                const readers = new Set(sheet.readingsOf(target).flatMap(reading => reading.units));
                const whole = new Set(units).size === readers.size && !sheet.stale.has(target);
                return make("div.holder", targetName(target),
                            !whole &&
                                make("small", ", in ", nameList(sheet.unitNames(units), "unit")));
            });

    return make(answer.units.has(chosen ?? -1) ? "section.answer.chosen" : "section.answer",
                make("header", make("div.holders", firstFew(holders, "target")),
                     make(`span.verdict.${verdict}`, verdict)),
                answer.from && make("div.step.from.quiet", "as included from ",
                                    placeLink(answer.from, card.holders)),
                deciding.length > 0 && make("div.deciding", make("h3", "Decided by"), deciding),
                answer.constant && constantStep(card, answer.constant),
                answer.stretch && expansionStep(card, answer.stretch, answer.constant),
                steps.length > 0 && make("div.earlier", make("h3", "Tested before that"), steps),
                deciding.length === 0 && !answer.stretch && !answer.constant &&
                    make("div.step.quiet", "No condition leads here, and no macro is expanded."));
}

/**
 * Returns a word as it is typed to a shell.
 * @param {string} word
 */
function forShell(word) {
    return /^[\w./+,@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {Scene} scene
 * @param {number} line
 */
function showWhy(scene, line) {
    const {sheet, version} = scene, all = [...site.targets.keys()],
                  answers = answersFor(scene, line);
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
    fill(byId("answers"), answers.map(answer => answerCard(scene, answer)),
         silences.map(([words, holds]) => all.some(holds) && make("p.silent.quiet", `${words}: `,
                                                                  targetList(all.filter(holds)))),
         answers.some(answer => !answer.live) &&
             make("p.hint.quiet", "To learn what would make it live, run ",
                  make("code", `gmpp why ${forShell(sheet.name)}:${line} --how`)));
    byId("answers").scrollTop = 0;
    byId("answers").querySelector(".asked")?.scrollIntoView({block: "nearest"});
}
