// Drives headless Chromium over its debugging pipe, with real key presses and clicks.
import {spawn} from "node:child_process";
import {once} from "node:events";
import fs from "node:fs";
import path from "node:path";

/** The browser's path, from PATH; undefined if there is none. */
export const chromium =
    ["chromium", "chromium-browser", "google-chrome"]
        .flatMap(name => process.env.PATH.split(":").map(folder => path.join(folder, name)))
        .find(fs.existsSync);

const FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];
const KEY_CODES = {
    Tab: 9,
    Enter: 13,
    Escape: 27,
    ArrowUp: 38,
    ArrowDown: 40
};

export class Browser {
    /** Each address that a page has asked for, and each of its errors. */
    requests = [];
    errors = [];
    #waiting = new Map();
    #serial = 0;

    async start(profile) {
        this.child = spawn(chromium, [...FLAGS, `--user-data-dir=${profile}`, "about:blank"],
                           {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});
        this.child.on("exit", () => this.#waiting.forEach(
                                  settle => settle({error: {message: "Chromium has ended"}})));
        let rest = "";
        this.child.stdio[4].setEncoding("utf8").on("data", text => {
            const messages = (rest + text).split("\0");
            rest = messages.pop();
            messages.forEach(message => this.#receive(JSON.parse(message)));
        });
        const {targetId} = await this.send("Target.createTarget", {url: "about:blank"});
        this.session =
            (await this.send("Target.attachToTarget", {targetId, flatten: true})).sessionId;
        for (const domain of ["Page", "Runtime", "Network", "Log"])
            await this.send(`${domain}.enable`);
        await this.send("Emulation.setFocusEmulationEnabled", {enabled: true});
        return this;
    }

    #receive({id, method, params, ...reply}) {
        this.#waiting.get(id ?? method)?.(reply);
        this.#waiting.delete(id ?? method);
        if (method === "Network.requestWillBeSent" && !params.request.url.startsWith("data:"))
            this.requests.push(params.request.url);
        else if (method === "Runtime.exceptionThrown")
            this.errors.push(params.exceptionDetails.exception?.description ??
                             params.exceptionDetails.text);
        else if (method === "Log.entryAdded" && params.entry.level === "error")
            this.errors.push(params.entry.text);
    }

    /** Waits for the reply with that id, or the event of that name. */
    #expect(key) {
        return new Promise((resolve, reject) => this.#waiting.set(
                               key, ({error, result}) => error ? reject(new Error(error.message))
                                                               : resolve(result)));
    }

    send(method, params = {}) {
        const id = ++this.#serial;
        this.child.stdio[3].write(
            `${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
        return this.#expect(id);
    }

    /** Calls a function in the page. */
    async run(action, ...values) {
        const {result, exceptionDetails} = await this.send("Runtime.evaluate", {
            expression: `(${action})(...${JSON.stringify(values)})`,
            awaitPromise: true,
            returnByValue: true,
        });
        if (exceptionDetails)
            throw new Error(exceptionDetails.exception.description);
        return result.value;
    }

    /** Waits until the page has shown what its address asks, which hashchange tells it late. */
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
        await this.send("Emulation.setDeviceMetricsOverride",
                        {width, height, deviceScaleFactor: 1, mobile: false});
        await this.send("Emulation.setEmulatedMedia",
                        {features: [{name: "prefers-color-scheme", value: scheme}]});
        // A new query makes it a new page, even if only the part after the # differs.
        const address = Object.assign(new URL(url), {search: this.#serial}).href;
        await Promise.all(
            [this.#expect("Page.loadEventFired"), this.send("Page.navigate", {url: address})]);
        await this.settle();
    }

    async press(...keys) {
        for (const key of keys) {
            const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
            const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
            await this.send("Input.dispatchKeyEvent", {...event, type: "keyDown", text});
            await this.send("Input.dispatchKeyEvent", {...event, type: "keyUp"});
            await this.settle();
        }
    }

    /** Follows a link within the site. */
    async go(route) {
        await this.run(hash => location.hash = hash, String(new URLSearchParams(route)));
        await this.settle();
    }

    /** Clicks the first element that fits a selector and, if that is given, has just that text. */
    async click(selector, text) {
        const point = await this.run((selector, text) => {
            const element = [...document.querySelectorAll(selector)].find(
                each => text === null || each.textContent === text);
            element.scrollIntoView({block: "nearest"});
            const box = element.getClientRects()[0];
            return {x: box.left + box.width / 2, y: box.top + box.height / 2};
        }, selector, text ?? null);
        for (const type of ["mouseMoved", "mousePressed", "mouseReleased"])
            await this.send("Input.dispatchMouseEvent",
                            {...point, type, button: "left", clickCount: 1});
        await this.settle();
    }

    /** Returns the text of each element that fits a selector. */
    texts(selector) {
        return this.run(
            selector => [...document.querySelectorAll(selector)].map(each => each.textContent),
            selector);
    }

    async screenshot(file) {
        fs.writeFileSync(file, (await this.send("Page.captureScreenshot")).data, "base64");
    }

    async stop() {
        this.session = undefined;
        await Promise.all([once(this.child, "exit"), this.send("Browser.close").catch(() => {})]);
    }
}
