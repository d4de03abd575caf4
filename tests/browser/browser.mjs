// What a test does in any browser. A driver adds the few calls that need its protocol: start, stop,
// send, evaluate, navigate, key, drag, doubleClick and capture.
import fs from "node:fs";
import path from "node:path";

/** Returns the path of the first of some programs that is on PATH; undefined if none is. */
export function findProgram(...names) {
    return names.flatMap(name => process.env.PATH.split(":").map(folder => path.join(folder, name)))
        .find(fs.existsSync);
}

export class Browser {
    /** Each address that a page has asked for, and each of its errors. */
    requests = [];
    errors = [];
    serial = 0;
    #waiting = new Map();

    /** Waits for the reply with that id, or the event of that name. */
    expect(key) {
        const timer = setTimeout(() => this.answer(key, undefined, "no answer came"), 120000);
        return new Promise((resolve, reject) => this.#waiting.set(key, {resolve, reject}))
            .finally(() => clearTimeout(timer));
    }

    answer(key, result, error) {
        const {resolve, reject} = this.#waiting.get(key) ?? {};

        this.#waiting.delete(key);
        error ? reject?.(new Error(error)) : resolve?.(result);
    }

    abandon(reason) {
        for (const key of [...this.#waiting.keys()])
            this.answer(key, undefined, reason);
    }

    /** Calls a function in the page. */
    async run(action, ...values) {
        const call = `(${action})(...${JSON.stringify(values)})`;
        return JSON.parse(
            await this.evaluate(`(async () => JSON.stringify(await ${call} ?? null))()`));
    }

    /** Waits until the page has shown what its address asks, which it is told late. */
    settle() {
        return this.run(async () => {
            const deadline = Date.now() + 20000;
            const asked = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
            do {
                await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
                if (Date.now() > deadline)
                    throw new Error("the page stays busy");
            } while (document.body.ariaBusy !== "false" || addressOf(route) !== addressOf(asked()));
        });
    }

    async open(url, {width = 1280, height = 800, scheme = "light"} = {}) {
        // A new query makes it a new page, even if only the part after the # differs.
        await this.navigate(Object.assign(new URL(url), {search: this.serial}).href,
                            {width, height, scheme});
        await this.settle();
    }

    /** Presses keys in turn, each as in KeyboardEvent.key, perhaps after "Control+". */
    async press(...keys) {
        for (const key of keys) {
            await this.key(key.replace("Control+", ""), key.startsWith("Control+"));
            await this.settle();
        }
    }

    /** Follows a link within the site. */
    async go(route) {
        await this.run(hash => location.hash = hash, String(new URLSearchParams(route)));
        await this.settle();
    }

    /** Goes some steps back, if negative, or forward in the history of the open page. */
    async travel(steps) {
        await this.run(steps => new Promise(resolve => {
                           addEventListener("popstate", () => resolve(), {once: true});
                           history.go(steps);
                       }),
                       steps);
        await this.settle();
    }

    /** Returns the open page's route. */
    route() {
        return this.run(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
    }

    /** Returns the middle of the first element that fits a selector and, if given, a whole text. */
    locate(selector, text) {
        return this.run((selector, text) => {
            const element = [...document.querySelectorAll(selector)].find(
                each => text === null || each.textContent === text);
            if (!element)
                throw new Error(`nothing fits ${selector} ${text}`);
            element.scrollIntoView({block: "nearest"});
            const box = element.getClientRects()[0];
            return {x: box.left + box.width / 2, y: box.top + box.height / 2};
        }, selector, text ?? null);
    }

    /** Tells whether the first element that fits a selector is on the screen, and not covered. */
    inSight(selector) {
        return this.run(selector => {
            const element = document.querySelector(selector);
            const {left, top, width, height} = element.getClientRects()[0];
            return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
        }, selector);
    }

    async click(selector, text) {
        const point = await this.locate(selector, text);
        await this.drag(point, point);
        await this.settle();
    }

    /** Chooses from a menu. Its list is the system's own window, so no pointer is used. */
    async choose(selector, value) {
        await this.run((selector, value) => {
            Object.assign(document.querySelector(selector), {value})
                .dispatchEvent(new Event("change"));
        }, selector, value);
        await this.settle();
    }

    /** Returns what is on the clipboard, by pasting it into a box. */
    async paste() {
        await this.run(() => document.body.appendChild(document.createElement("textarea")).focus());
        await this.press("Control+v");
        return this.run(() => document.body.removeChild(document.querySelector("textarea")).value);
    }

    /** Returns the text of each element that fits a selector. */
    texts(selector) {
        return this.run(
            selector => [...document.querySelectorAll(selector)].map(each => each.textContent),
            selector);
    }

    async screenshot(file) {
        fs.writeFileSync(file, await this.capture(), "base64");
    }
}
