// node lua.mjs: holds the server against the commands across Lua, which is in the current folder,
// in two configurations.
import assert from "node:assert/strict";
import fs from "node:fs";

import {agreesOnLines, agreesWithDead, gmpp} from "./agree.mjs";

const files = fs.readdirSync("src").filter(name => /\.[ch]$/.test(name)).map(name => `src/${name}`);
// The others are not all read for the interpreter, and would be dimmed whole.
const read = files.filter(file => !/luac\.c|lopnames\.h/.test(file));

gmpp("run");
gmpp("run", "--config", "other", "--", "CFLAGS=-DLUA_USE_POSIX -DLUA_32BITS -DLUAI_ASSERT");
const ranges = await agreesWithDead(files) + await agreesWithDead(files, {config: "default"}) +
               await agreesWithDead(read, {config: "other", target: "src/lua"});
const {conditions, calls} = await agreesOnLines(files, 3, 23);

assert.ok(ranges > 200 && conditions > 50 && calls > 100);
console.log(`${files.length} files agree with the commands on ${ranges} dimmed ranges, ` +
            `${conditions} conditionals and ${calls} calls of macros`);
