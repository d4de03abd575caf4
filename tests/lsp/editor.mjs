// Plays an editor to `gmpp lsp`, which must be on PATH.
import {spawn} from "node:child_process";
import {EventEmitter, once} from "node:events";
import fs from "node:fs";
import {pathToFileURL} from "node:url";

export const MODERN = {
    textDocument: {
        hover: {contentFormat: ["markdown"]},
        inactiveRegionsCapabilities: {inactiveRegions: true}
    },
    window: {showDocument: {support: true}},
    workspace: {inlayHint: {refreshSupport: true}},
    experimental: {gmppStatus: true},
};

export const uriOf = file => pathToFileURL(file).href;

export function frame(message) {
    const body = typeof message === "string" ? message : JSON.stringify(message);
    return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

/** Returns the first and last line of each range, counting from 1. */
export const linesOf = ranges => ranges.map(({start, end}) => [start.line + 1, end.line + 1]);

export class Editor {
    /** All that the server has sent and no test has taken. */
    inbox = [];
    texts = new Map();
    #events = new EventEmitter();
    #serial = 0;

    constructor(words = [], wrapper = []) {
        const [program, ...rest] = [...wrapper, "gmpp", "lsp", ...words];
        let bytes = Buffer.alloc(0);

        this.child = spawn(program, rest, {stdio: ["pipe", "pipe", "inherit"]});
        this.child.stdout.on("data", more => {
            bytes = Buffer.concat([bytes, more]);
            for (let head; (head = /^Content-Length: (\d+)\r\n\r\n/.exec(bytes.subarray(0, 40)));) {
                const end = head[0].length + Number(head[1]);
                if (end > bytes.length)
                    break;
                this.inbox.push(JSON.parse(bytes.subarray(head[0].length, end)));
                bytes = bytes.subarray(end);
            }
            this.#events.emit("message");
        });
    }

    static async start(options = {}, capabilities = MODERN, root = ".") {
        const editor = new Editor();

        await editor.ask("initialize",
                         {rootUri: uriOf(root), capabilities, initializationOptions: options});
        editor.notify("initialized", {});
        return editor;
    }

    send(message) {
        this.child.stdin.write(frame({jsonrpc: "2.0", ...message}));
    }

    notify(method, params) {
        this.send({method, params});
    }

    /** Waits for a message that fits, and takes it. */
    async take(fits) {
        const signal = AbortSignal.timeout(120000);

        while (!this.inbox.some(fits))
            await once(this.#events, "message", {signal});
        return this.inbox.splice(this.inbox.findIndex(fits), 1)[0];
    }

    async next(method, fits = () => true) {
        return (await this.take(each => each.method === method && fits(each.params))).params;
    }

    /** Returns the whole response. */
    request(method, params, id = `request ${++this.#serial}`) {
        this.send({id, method, params});
        return this.take(each => each.id === id);
    }

    async ask(method, params) {
        const {result, error} = await this.request(method, params);

        if (error)
            throw new Error(`${method}: ${error.message}`);
        return result;
    }

    /** Opens or changes a file, and returns its new version. */
    put(file, text = fs.readFileSync(file, "utf8")) {
        const textDocument = {uri: uriOf(file), version: ++this.#serial};

        if (this.texts.has(file))
            this.notify("textDocument/didChange", {textDocument, contentChanges: [{text}]});
        else
            this.notify("textDocument/didOpen",
                        {textDocument: {...textDocument, languageId: "c", text}});
        this.texts.set(file, text);
        return textDocument.version;
    }

    close(file) {
        this.notify("textDocument/didClose", {textDocument: {uri: uriOf(file)}});
        this.texts.delete(file);
    }

    /** Opens or changes a file, and returns the ranges that are then dimmed. */
    async regions(file, text) {
        const version = this.put(file, text);
        return (await this.next("textDocument/inactiveRegions",
                                ({textDocument}) => textDocument.version === version))
            .regions;
    }

    /** Forgets what came before, and waits until just those lines of a file are dimmed. */
    dims(file, lines) {
        this.inbox = this.inbox.filter(each => each.method !== "textDocument/inactiveRegions");
        return this.next("textDocument/inactiveRegions",
                         ({textDocument, regions}) => textDocument.uri === uriOf(file) &&
                                                      `${linesOf(regions)}` === `${lines}`);
    }

    /** Returns the place of some text in an open file; JavaScript too counts units of UTF-16. */
    at(file, wanted, line = 1) {
        const lines = this.texts.get(file).split(/\r\n|\r|\n/);
        const index = lines.findIndex((text, i) => i + 1 >= line && text.includes(wanted));

        return {
            textDocument: {uri: uriOf(file)},
            position: {line: index, character: lines[index].indexOf(wanted)}
        };
    }

    async hover(...place) {
        return (await this.ask("textDocument/hover", this.at(...place)))?.contents.value;
    }

    hints(file) {
        return this.ask("textDocument/inlayHint", {
            textDocument: {uri: uriOf(file)},
            range: {start: {line: 0, character: 0}, end: {line: 1e6, character: 0}}
        });
    }

    actions(...place) {
        const {textDocument, position} = this.at(...place);
        return this.ask(
            "textDocument/codeAction",
            {textDocument, range: {start: position, end: position}, context: {diagnostics: []}});
    }

    choose(board) {
        return this.ask("workspace/executeCommand",
                        {command: "gmpp.chooseBoard", arguments: [board]});
    }

    /** Returns the processes that the server has now. */
    workers() {
        const {pid} = this.child;
        return fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
    }

    /** Returns the exit status. */
    async stop() {
        await this.ask("shutdown");
        this.notify("exit");
        return (await once(this.child, "exit"))[0];
    }
}
