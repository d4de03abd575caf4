// What the browser tests share: a folder to work in, the built gmpp, and the browsers.
import assert from "node:assert/strict";
import {execFileSync, spawnSync} from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import {test} from "node:test";
import {fileURLToPath, pathToFileURL} from "node:url";

import {Chromium} from "./chromium.mjs";
import {Firefox} from "./firefox.mjs";

const TOP = fileURLToPath(new URL("../..", import.meta.url));
const program = path.join(process.env.GMPP_BUILD ?? path.join(TOP, "build"), "bin/gmpp");
const work = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "gmpp-browser-")));
/** The one that the test in hand runs in. */
export let browser;

process.on("exit", () => fs.rmSync(work, {recursive: true, force: true, maxRetries: 5}));

export const numbers = count => Array.from({length: count}, (_, i) => i + 1);

/** A new folder with some files, in which gmpp runs. */
export class Project {
    constructor(files = {}, name = "tree") {
        this.folder = path.join(fs.mkdtempSync(path.join(work, "test-")), name);
        fs.mkdirSync(this.folder);
        this.write(files);
    }

    write(files) {
        for (const [name, text] of Object.entries(files)) {
            fs.mkdirSync(path.dirname(path.join(this.folder, name)), {recursive: true});
            fs.writeFileSync(path.join(this.folder, name), text);
        }
    }

    /** Returns what gmpp prints, which must end with that status. */
    ends(wanted, ...words) {
        const {status, stdout, stderr} =
            spawnSync(program, words, {cwd: this.folder, encoding: "utf8", maxBuffer: Infinity});
        assert.equal(status, wanted, stderr);
        return stdout;
    }

    gmpp(...words) {
        return this.ends(0, ...words);
    }

    /** Makes the files the first commit of a repository. */
    committed() {
        for (const words of ["init -q", "add .",
                             "-c user.name=n -c user.email=n@example.org commit -qm first"])
            execFileSync("git", words.split(" "), {cwd: this.folder});
        return this;
    }

    /** Runs the build, and writes the report. */
    reported(...words) {
        this.gmpp("run", ...words);
        this.gmpp("report");
        return this;
    }

    get site() {
        return pathToFileURL(path.join(this.folder, "preprocessed/report/")).href;
    }

    open(route = {}, screen = {}) {
        return browser.open(`${this.site}index.html#${new URLSearchParams(route)}`, screen);
    }
}

/** A copy, so that the sandbox need not cover the checkout, where other tests are at work. */
export function example(name) {
    const project = new Project();

    fs.cpSync(path.join(TOP, "examples", name), project.folder, {recursive: true});
    return project.reported();
}

async function inOneBrowser(body, context) {
    browser.errors = [];
    browser.requests = [];
    await body(context);
    assert.deepEqual(browser.errors, []);
    for (const address of browser.requests)
        assert.match(address, /^(file:\/\/|http:\/\/127\.0\.0\.1:\d+).*\/report\/[^.]/);
}

/**
 * Runs tests in turn, in the usual browsers or in those that GMPP_BROWSERS names. Each fails too if
 * a page had an error, or asked for what is not a site's.
 */
export async function inBrowsers(tests, {usual = "chromium firefox", timeout = 120000} = {}) {
    const wanted = (process.env.GMPP_BROWSERS ?? usual).toLowerCase();

    for (browser of [new Chromium(), new Firefox()].filter(
             each => wanted.includes(each.name.toLowerCase()))) {
        const {name, program} = browser, skip = !program && `${name} is not installed`;
        if (!skip)
            await browser.start(path.join(work, name));
        for (const [title, body] of Object.entries(tests))
            await test(`${name}: ${title}`, {skip, timeout},
                       context => inOneBrowser(body, context));
        if (!skip)
            await browser.stop();
    }
}
