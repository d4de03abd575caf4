// Drives headless Chromium over its debugging pipe, with real key presses and clicks.
import {spawn} from "node:child_process";
import {once} from "node:events";

import {Browser, findProgram} from "./browser.mjs";

const FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];
const KEY_CODES = {
    Tab: 9,
    Enter: 13,
    Escape: 27,
    ArrowUp: 38,
    ArrowDown: 40
};

export class Chromium extends Browser {
    name = "Chromium";
    program = findProgram("chromium", "chromium-browser", "google-chrome");

    async start(profile) {
        this.child = spawn(this.program, [...FLAGS, `--user-data-dir=${profile}`, "about:blank"],
                           {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});
        this.child.on("exit", () => this.abandon("Chromium has ended"));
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

    #receive({id, method, params, result, error}) {
        this.answer(id ?? method, result, error?.message);
        if (method === "Network.requestWillBeSent" && !params.request.url.startsWith("data:"))
            this.requests.push(params.request.url);
        else if (method === "Runtime.exceptionThrown")
            this.errors.push(params.exceptionDetails.exception?.description ??
                             params.exceptionDetails.text);
        else if (method === "Log.entryAdded" && params.entry.level === "error")
            this.errors.push(params.entry.text);
    }

    send(method, params = {}) {
        const id = ++this.serial;
        this.child.stdio[3].write(
            `${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
        return this.expect(id);
    }

    async evaluate(expression) {
        const {result, exceptionDetails} =
            await this.send("Runtime.evaluate", {expression, awaitPromise: true});
        if (exceptionDetails)
            throw new Error(exceptionDetails.exception.description);
        return result.value;
    }

    async navigate(url, {width, height, scheme}) {
        await this.send("Emulation.setDeviceMetricsOverride",
                        {width, height, deviceScaleFactor: 1, mobile: false});
        await this.send("Emulation.setEmulatedMedia",
                        {features: [{name: "prefers-color-scheme", value: scheme}]});
        await Promise.all([this.expect("Page.loadEventFired"), this.send("Page.navigate", {url})]);
    }

    async key(key, withControl) {
        const text = key === "Enter" ? "\r" : key.length === 1 && !withControl ? key : undefined;
        const code = withControl ? key.toUpperCase().charCodeAt(0) : KEY_CODES[key];
        const event = {
            key,
            code: key in KEY_CODES ? key : undefined,
            windowsVirtualKeyCode: code,
            modifiers: withControl ? 2 : 0
        };

        await this.send("Input.dispatchKeyEvent", {...event, type: "keyDown", text});
        await this.send("Input.dispatchKeyEvent", {...event, type: "keyUp"});
    }

    async drag(from, to) {
        const steps = [
            ["mouseMoved", from], ["mousePressed", from], ["mouseMoved", to], ["mouseReleased", to]
        ];

        for (const [i, [type, point]] of steps.entries())
            await this.send("Input.dispatchMouseEvent",
                            {...point, type, button: i > 0 ? "left" : "none", clickCount: 1});
    }

    async doubleClick(point) {
        for (const clickCount of [1, 2])
            for (const type of ["mousePressed", "mouseReleased"])
                await this.send("Input.dispatchMouseEvent",
                                {...point, type, button: "left", clickCount});
    }

    async capture() {
        return (await this.send("Page.captureScreenshot")).data;
    }

    async stop() {
        this.session = undefined;
        await Promise.all([once(this.child, "exit"), this.send("Browser.close").catch(() => {})]);
    }
}
