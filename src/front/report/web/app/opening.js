// Opens macros in place, a level at a time. A call is named by a *path*: "12.MAX" is the first call
// of MAX in the stretch that starts on line 12, and "12.MAX.N-2" the second of N in what that opens
// to. So a path means the same macro in every target, or none.
"use strict";

function openPaths() {
    return route.open ? route.open.split(",") : [];
}

/**
 * Returns the stretch at a line, from the first of a scene's readings that has one. If others open
 * in another way, also says whose it is.
 * @param {Scene} scene
 * @param {number} line
 */
function stretchToOpen({sheet, readings, version, target}, line) {
    /** @param {Reading} reading */
    const at = ({outcome}) => sheet.pool.stretches(outcome.stretches)[line];
    const own = readings.filter(reading => reading.version === version && at(reading));
    const [unit] = own[0]?.units ?? [];
    const whose = groupAlike(own, reading => at(reading)?.calls).length < 2 ? ""
                  : target === undefined ? ` for ${labelOf(sheet.units[unit][2][0])}`
                                         : ` in ${sheet.unitNames([unit])[0]}`;

    return {stretch: own[0] && at(own[0]), whose};
}

/**
 * Returns the calls in a text, each with its macro's name and its path.
 * @param {string} text
 * @param {Call[]} calls
 * @param {string} path The text's.
 */
function nameCalls(text, calls, path) {
    /** @type {Map<string, number>} */
    const seen = new Map();

    return calls.map(call => {
        const name = text.slice(call.start, call.end).split(WORD)[1] ?? "",
              turn = (seen.get(name) ?? 0) + 1;
        seen.set(name, turn);
        return {...call, name, path: `${path}.${name}${turn > 1 ? `-${turn}` : ""}`};
    });
}

/**
 * @param {Line[]} lines The file's.
 * @param {Stretch} stretch
 */
function callsIn(lines, {first, last, calls}) {
    return nameCalls(plainText(joinLines(lines.slice(first - 1, last))), calls, String(first));
}

/**
 * Appends a line of a text, with each of its calls open or closed.
 * @param {HTMLElement} parent
 * @param {Sheet} sheet
 * @param {{line: Line, offset: number, calls: ReturnType<nameCalls>, macros: Set<string>,
 *     whose?: string}} text
 */
function addCalls(parent, sheet, {line, offset, calls, macros, whose = ""}) {
    const length = plainText(line).length, open = new Set(openPaths());
    let done = 0;

    calls.forEach(call => {
        const start = call.start - offset, end = call.end - offset, {name, path: own} = call;
        if (end <= 0 || start >= length)
            return;
        const opening = sheet.pool.opening(call.opening), written = sliceLine(line, start, end);
        const box = having(make(open.has(own) ? "span.opened" : "span.call"), {"data-path": own});
        addCode(parent, sliceLine(line, done, start));
        done = end;
        if (!open.has(own)) {
            box.title = opening.value ? `${name} comes to ${opening.value}` : "";
            parent.append(addCode(box, written, macros));
        } else if (start >= 0) {
            box.append(having(
                make("button.fold"),
                {"data-name": name + whose, "aria-label": `Close ${name}`, title: "Close (u)"}));
            if (opening.value)
                box.dataset.value = opening.value;
            parent.append(addCalls(box, sheet, {
                line: opening.line,
                offset: 0,
                calls: nameCalls(plainText(opening.line), opening.calls, own),
                macros
            }));
        }
    });
    return addCode(parent, sliceLine(line, done, length));
}

/**
 * Returns where a line starts in its stretch's text.
 * @param {Line[]} lines The file's.
 * @param {Stretch} stretch
 * @param {number} line
 */
function offsetInStretch(lines, {first}, line) {
    return lines.slice(first - 1, line - 1)
        .reduce((sum, each) => sum + plainText(each).length + 1, 0);
}

/**
 * Shows the calls that the route has open, and closes the others.
 * @param {Scene} scene
 * @param {Listing} listing
 */
function showOpenings(scene, {rows, opened}) {
    const {sheet, version} = scene, lines = sheet.versions[version];

    for (const line of opened.splice(0))
        addCode(fill(codeIn(rows[line])), lines[line - 1], sheet.macros(version)[line]);
    for (const first of new Set(openPaths().map(path => parseInt(path)))) {
        const {stretch, whose} = stretchToOpen(scene, first);
        if (stretch?.first !== first)
            continue;
        const macros = sheet.macros(version)[first] ?? new Set(), calls = callsIn(lines, stretch);
        for (let line = first, offset = 0; line <= stretch.last && rows[line]; line++) {
            addCalls(fill(codeIn(rows[line])), sheet,
                     {line: lines[line - 1], offset, calls, macros, whose});
            offset += plainText(lines[line - 1]).length + 1;
            opened.push(line);
        }
    }
}

/**
 * Opens a macro by one level, and explains it. One in a call's arguments opens
 * that call, since the arguments are put in first.
 * @param {Scene} scene
 * @param {Element} macro
 */
function openCall(scene, macro) {
    const line = lineOf(macro), {stretch} = stretchToOpen(scene, line), before = new Range();
    const cell = macro.closest(".gutter + code");
    let path = macro.closest(".call")?.getAttribute("data-path");

    if (stretch && cell && scene.view !== "compare" && !cell.querySelector("[data-path]")) {
        before.setStart(cell, 0);
        before.setEndBefore(macro);
        const offset = offsetInStretch(scene.sheet.versions[scene.version], stretch, line) +
                       before.toString().length;
        path = callsIn(scene.sheet.versions[scene.version], stretch)
                   .find(({start, end}) => start <= offset && offset < end)
                   ?.path;
    }
    holdCall(path, macro);
    amend({
        line: String(line),
        why: macro.textContent ?? "",
        open: [...openPaths(), ...path ? [path] : []].join()
    });
}

/**
 * Closes a call, and all that is open inside it.
 * @param {string | null | undefined} path The last that was opened, if none is given.
 */
function closeCall(path = openPaths().at(-1)) {
    holdCall(path, callAt(path));
    amend({open: openPaths().filter(each => !`${each}.`.startsWith(`${path}.`)).join()});
}
