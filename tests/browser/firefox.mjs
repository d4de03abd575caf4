// Drives headless Firefox over WebDriver BiDi, with real key presses and clicks.
import {spawn} from "node:child_process";
import {once} from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

import {Browser, findProgram} from "./browser.mjs";
import {connect} from "./socket.mjs";

/** These keep it off the network: no name is looked up, and nothing runs that would want one. */
const PREFERENCES = {
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": false,
    "browser.region.network.url": "",
    "browser.newtabpage.enabled": false,
    "browser.startup.page": 0,
    "browser.safebrowsing.malware.enabled": false,
    "browser.safebrowsing.phishing.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "datareporting.healthreport.uploadEnabled": false,
    "dom.push.connection.enabled": false,
    "extensions.getAddons.cache.enabled": false,
    "extensions.systemAddon.update.enabled": false,
    "extensions.update.enabled": false,
    "media.gmp-manager.updateEnabled": false,
    "layout.css.prefers-color-scheme.content-override": 1,
};
const KEY_CODES = {
    Tab: "\ue004",
    Enter: "\ue006",
    Control: "\ue009",
    Escape: "\ue00c",
    ArrowUp: "\ue013",
    ArrowDown: "\ue015",
};

export class Firefox extends Browser {
    name = "Firefox";
    program = findProgram("firefox-esr", "firefox");

    /** Returns the address that it listens on. */
    async #launch(profile) {
        const lines = Object.entries(PREFERENCES)
                          .map(pair => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`);
        // Without that variable, it ignores the preference for its settings' server.
        const env = {...process.env, HOME: profile, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1"};

        fs.mkdirSync(profile, {recursive: true});
        fs.writeFileSync(path.join(profile, "user.js"), lines.join(""));
        this.child =
            spawn(this.program,
                  ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"],
                  {env, stdio: ["ignore", "ignore", "pipe"]});
        this.child.on("exit", () => this.abandon("Firefox has ended"));
        readline.createInterface(this.child.stderr).on("line", line => {
            if (line.startsWith("WebDriver BiDi listening on "))
                this.answer("address", line.split(" ").pop());
        });
        return this.expect("address");
    }

    async start(profile) {
        this.write = await connect(`${await this.#launch(profile)}/session`,
                                   text => this.#receive(JSON.parse(text)));
        await this.send("session.new", {capabilities: {}});
        this.context = (await this.send("browsingContext.create", {type: "tab"})).context;
        await this.send(
            "session.subscribe",
            {events: ["log.entryAdded", "network.beforeRequestSent"], contexts: [this.context]});
        return this;
    }

    #receive({id, method, params, result, error, message}) {
        this.answer(id, result, error && `${error}: ${message}`);
        if (method === "network.beforeRequestSent" && !params.request.url.startsWith("data:"))
            this.requests.push(params.request.url);
        else if (method === "log.entryAdded" && params.level === "error")
            this.errors.push(params.text);
    }

    send(method, params) {
        const id = ++this.serial;
        this.write(JSON.stringify({id, method, params}));
        return this.expect(id);
    }

    async evaluate(expression) {
        const {result, exceptionDetails} = await this.send(
            "script.evaluate", {expression, target: {context: this.context}, awaitPromise: true});
        if (exceptionDetails)
            throw new Error(exceptionDetails.text);
        return result.value;
    }

    /** The system's colour scheme is always light. */
    async navigate(url, {width, height}) {
        const {context} = this;

        await this.send("browsingContext.setViewport", {context, viewport: {width, height}});
        await this.send("browsingContext.navigate", {context, url, wait: "complete"});
    }

    #perform(type, actions) {
        return this.send("input.performActions",
                         {context: this.context, actions: [{type, id: type, actions}]});
    }

    key(key, withControl) {
        const values =
            [...withControl ? ["Control"] : [], key].map(each => KEY_CODES[each] ?? each);

        return this.#perform("key", [
            ...values.map(value => ({type: "keyDown", value})),
            ...values.reverse().map(value => ({type: "keyUp", value})),
        ]);
    }

    /** Releasing the actions keeps the next click from counting as a double one. */
    async #point(...steps) {
        await this.#perform(
            "pointer",
            steps.map(
                step => step.x === undefined
                            ? {type: step, button: 0}
                            : {type: "pointerMove", x: Math.round(step.x), y: Math.round(step.y)}));
        await this.send("input.releaseActions", {context: this.context});
    }

    drag(from, to) {
        return this.#point(from, "pointerDown", to, "pointerUp");
    }

    doubleClick(point) {
        return this.#point(point, "pointerDown", "pointerUp", "pointerDown", "pointerUp");
    }

    async capture() {
        return (await this.send("browsingContext.captureScreenshot", {context: this.context})).data;
    }

    async stop() {
        await Promise.all(
            [once(this.child, "exit"), this.send("browser.close", {}).catch(() => {})]);
    }
}
