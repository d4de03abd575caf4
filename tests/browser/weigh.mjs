// node weigh.mjs PAGE PROFILE: prints how many files and bytes Chromium loads to show a page.
import fs from "node:fs";
import {pathToFileURL} from "node:url";

import {Chromium} from "./chromium.mjs";

const [page, profile] = process.argv.slice(2);
const browser = await new Chromium().start(profile);

await browser.open(pathToFileURL(page).href);
await browser.stop();
if (browser.errors.length > 0)
    throw new Error(browser.errors.join("\n"));
console.log(browser.requests.length,
            browser.requests.reduce((sum, address) => sum + fs.statSync(new URL(address)).size, 0));
