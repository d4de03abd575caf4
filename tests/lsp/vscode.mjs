// node vscode.mjs VSIX NODE_MODULES SCREENSHOT: drives the packaged extension in code-server, which
// must be on PATH, under Chromium and beside the real clangd. All of it stays on the loopback.
/* global document */
import assert from "node:assert/strict";
import {execFileSync, spawn} from "node:child_process";
import {randomUUID} from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import {test} from "node:test";
import {setTimeout} from "node:timers/promises";

import {findProgram} from "../browser/browser.mjs";
import {Chromium} from "../browser/chromium.mjs";

const [vsix, modules, screenshot] = process.argv.slice(2).map(name => path.resolve(name));
const work = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "gmpp-vscode-")));
const tree = `${work}/mcp`, browser = new Chromium(), screen = {
    width: 1100,
    height: 640,
    scheme: "light"
};
const env = {
    // conda-forge's code-server takes the first node on PATH, and needs its own.
    PATH: `${path.dirname(findProgram("code-server") ?? ".")}:${process.env.PATH}`,
    HOME: work,
    PASSWORD: randomUUID(),
    EXTENSIONS_GALLERY: "{}"
};
const FLAGS = [
    "--disable-telemetry", "--disable-update-check", "--disable-proxy", "--user-data-dir",
    `${work}/data`, "--extensions-dir", `${work}/extensions`
];
const SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": false,
    "extensions.autoUpdate": false,
    "extensions.ignoreRecommendations": true,
    "workbench.enableExperiments": false,
    "chat.disableAIFeatures": true,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "workbench.hover.delay": 600000,
    "editor.minimap.enabled": false,
    "editor.stickyScroll.enabled": false,
    "editor.hover.above": false,
    "files.autoSave": "off",
    "gmpp.path": findProgram("gmpp"),
    "gmpp.pointClangd": true,
};
let server;

function install() {
    const standIn = `${work}/extensions/gmpp.clangd-stand-in-0.0.0`;

    fs.cpSync(new URL("../../examples/mcp", import.meta.url), tree, {recursive: true});
    execFileSync("gmpp", ["run"], {cwd: tree, stdio: "pipe"});
    fs.cpSync(new URL("clangd", import.meta.url), standIn, {recursive: true});
    fs.symlinkSync(modules, `${standIn}/node_modules`);
    fs.mkdirSync(`${work}/data/User`, {recursive: true});
    fs.writeFileSync(`${work}/data/User/settings.json`, JSON.stringify(SETTINGS));
    execFileSync("code-server", [...FLAGS, "--install-extension", vsix], {env});
}

/** Returns the address. */
async function serve() {
    server = spawn("code-server", [...FLAGS, "--bind-addr", "127.0.0.1:0", tree],
                   {env, detached: true, stdio: ["ignore", "pipe", "ignore"]});
    for await (const line of readline.createInterface(server.stdout)) {
        const address = /listening on (http:\S+)/.exec(line)?.[1];
        if (address)
            return address;
    }
    throw new Error("code-server did not start");
}

/** Waits until a function gives something true, and returns that. */
async function until(what, look) {
    for (const end = Date.now() + 90000; Date.now() < end; await setTimeout(200)) {
        const seen = await look().catch(() => undefined);
        if (seen)
            return seen;
    }
    await browser.screenshot(screenshot);
    throw new Error(`no ${what}; see ${screenshot}`);
}

const shown = async selector => (await browser.texts(selector)).join("\n").replaceAll("\xa0", " ");
const sees = (selector, pattern) => until(pattern, async () => pattern.test(await shown(selector)));
const type = text => browser.send("Input.insertText", {text});

async function click(selector, text) {
    await until(text, async () => await browser.click(selector, text) ?? true);
}

async function pick(text, label) {
    await sees(".quick-input-widget:not([style*='display: none'])", /./);
    await type(text);
    await sees(".quick-input-list .focused", label);
    await browser.press("Enter");
}

async function quickOpen(text, label) {
    await until("box to type in", async () => {
        await browser.click(".command-center-center");
        await setTimeout(500);
        return browser.run(() => document.activeElement.closest(".quick-input-widget") !== null);
    });
    await pick(text, label);
    await setTimeout(300);
}

/** Returns whether the editor draws some text faintly. */
function isDimmed(text) {
    return browser.run(text => {
        const line = [...document.querySelectorAll(".view-line")].find(
            each => each.textContent.replaceAll("\xa0", " ").includes(text));
        return document.defaultView.getComputedStyle(line.firstChild.firstChild).opacity < 1;
    }, text);
}

const dims = (dead, live) =>
    until(`dimming of ${dead}`, async () => await isDimmed(dead) && !await isDimmed(live));

async function hoverAt(place) {
    await browser.press("Escape");
    await quickOpen(`:${place}`, /line/);
    await quickOpen(">Show or Focus Hover", /Show or Focus Hover/);
}

const tests = {
    async "nothing starts until the folder is trusted"() {
        install();
        const address = await serve();
        server.stdout.resume();
        await browser.start(`${work}/chromium`);
        browser.settle = () => setTimeout(100);
        await browser.navigate(address, screen);
        await type(env.PASSWORD);
        await browser.press("Enter");
        await sees(".statusbar", /Restricted Mode/);
        await sees(".explorer-folders-view", /Makefile/);
        await quickOpen("mcp/dma.c", /dma\.c/);
        await sees(".view-lines", /dma_claim/);
        await setTimeout(3000);
        assert.doesNotMatch(await shown(".statusbar"), /boards/);
        await quickOpen(">Manage Workspace Trust", /Manage Workspace Trust/);
        await click(".workspace-trust-editor .monaco-button");
        await sees(".workspace-trust-editor", /You trust this folder/);
        await browser.press("Escape");
        await sees(".statusbar", /All boards/);
    },

    async "a board from the status bar dims its dead code, and points clangd"() {
        await quickOpen("mcp/dma.c:27", /dma\.c/);
        await quickOpen(">View: Toggle Primary Side Bar Visibility", /Toggle Primary/);
        await dims("debug_halt", "dma_count");
        await click(".statusbar [id='gmpp.gmpp.board'] a");
        await pick("l9_4k", /gmcp_l9_4k/);
        await dims("dma_count", "GM_HIGH_WORD");
        await sees(".statusbar", /mcp\/gmcp_l9_4k/);
        await sees(".view-lines", /live in 1 of 4 boards: mcp\/gmcp_l4_4k/);
        await until("setting for clangd",
                    async () => fs.readFileSync(`${tree}/.vscode/settings.json`, "utf8")
                                    .includes("editors/mcp/gmcp_l9_4k"));
    },

    async "a hover has every board's answer, and clangd's too"() {
        await until("hover from clangd", async () => {
            await hoverAt("25:30");
            await setTimeout(1500);
            return /macro GM_HIGH_WORD/.test(await shown(".monaco-hover"));
        });
        await sees(".monaco-hover", /gmcp_l9_4k[^]*expands to \*\/ \(gm_u32_t\)\(\(bus\) >> 32\)/);
        await hoverAt("33:12");
        await sees(".monaco-hover", /live in 1 of 4 boards[^]*9 >= 7/);
        await setTimeout(1500); // it fades in
        await browser.screenshot(screenshot);
        await browser.press("Escape");
    },

    async "unsaved text counts, and a command opens its answer"() {
        await quickOpen(":29:5", /line/);
        await type("0 && ");
        await dims("dma_start =", "dma_count");
        await quickOpen(":30", /line/);
        await quickOpen(">gmpp: Show the File Expanded", /File Expanded/);
        await sees(".tab.active", /dma\.c\.i/);
    },

    "the page asked for nothing beyond the loopback"() {
        assert.deepEqual(
            browser.requests.filter(address => !/^(blob:)?http:\/\/127\.0\.0\.1:/.test(address)),
            []);
    },
};

process.on("exit", () => {
    if (server)
        process.kill(-server.pid);
    fs.rmSync(work, {recursive: true, force: true, maxRetries: 10});
});
for (const signal of ["SIGINT", "SIGTERM"])
    process.on(signal, () => process.exit(1));

const absent = ["code-server", "chromium", "clangd"].find(name => !findProgram(name));
let skip = absent && `${absent} is not on PATH`;

for (const [title, body] of Object.entries(tests))
    await test(title, {skip}, async () => {
        skip = "an earlier step failed";
        await body();
        skip = false;
    });
if (browser.child)
    await browser.stop();
server?.stdout.destroy();
server?.unref();
