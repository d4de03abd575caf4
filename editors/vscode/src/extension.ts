// Starts `gmpp lsp`, paints its dimming, and keeps the chosen board in the status bar.
import * as vscode from "vscode";
import {LanguageClient, Range, StaticFeature} from "vscode-languageclient/node";

interface Board {
    label: string;
    config: string;
    target: string|null;
    /** The folder of its compile_commands.json. */
    database: string|null;
}

interface Status {
    boards: Board[];
    chosen: Board[];
    problem: string|null;
}

interface Regions {
    textDocument: {uri: string};
    regions: Range[];
}

const CHOSEN = "board", DATABASE_OPTION = "--compile-commands-dir=";
const AT_CURSOR = ["gmpp.how", "gmpp.steps", "gmpp.expanded"];

const abilities: StaticFeature = {
    fillClientCapabilities(capabilities) {
        Object.assign(capabilities.textDocument ??= {},
                      {inactiveRegionsCapabilities: {inactiveRegions: true}});
        capabilities.experimental = {gmppStatus: true};
    },
    initialize() {},
    getState: () => ({kind: "static"}),
    clear() {},
};

let client: LanguageClient|undefined;

function paintRegions(client: LanguageClient): {dispose(): unknown}[] {
    const dim = vscode.window.createTextEditorDecorationType({isWholeLine: true, opacity: "0.45"});
    const byUri = new Map<string, Range[]>();
    const paint = (): void => {
        for (const editor of vscode.window.visibleTextEditors) {
            const ranges = byUri.get(editor.document.uri.toString()) ?? [];
            editor.setDecorations(
                dim, ranges.map(range => client.protocol2CodeConverter.asRange(range)));
        }
    };
    const hear = ({textDocument, regions}: Regions): void => {
        byUri.set(textDocument.uri, regions);
        paint();
    };

    return [
        dim, vscode.window.onDidChangeVisibleTextEditors(paint),
        client.onNotification("textDocument/inactiveRegions", hear)
    ];
}

/** A label is text, in which `$(name)` would be drawn as an icon. */
function plain(label: string): string {
    return label.replaceAll("$(", "\\$(");
}

function showStatus(item: vscode.StatusBarItem, {boards, chosen, problem}: Status): void {
    const label = chosen.map(board => board.label).join(", ") ||
                  (boards.length > 0 ? "All boards" : "No results");

    item.text = `$(${problem ? "warning" : "circuit-board"}) ${plain(label)}`;
    item.tooltip = problem ?? "gmpp: choose a board";
    item.show();
}

async function pointClangd(database: string): Promise<void> {
    const settings = vscode.workspace.getConfiguration("clangd");
    const others =
        settings.get<string[]>("arguments")?.filter(word => !word.startsWith(DATABASE_OPTION));

    if (!others) {
        void vscode.window.showWarningMessage("gmpp.pointClangd needs the clangd extension.");
        return;
    }
    await settings.update("arguments", [...others, DATABASE_OPTION + database]);
    await vscode.commands.executeCommand("clangd.restart");
}

async function pickBoard({boards}: Status): Promise<void> {
    const picked = await vscode.window.showQuickPick<vscode.QuickPickItem&{board?: Board}>(
        [
            {label: "All boards", description: "dim what none of them compiles"},
            ...boards.map(board => ({label: plain(board.label), board}))
        ],
        {placeHolder: "Which board should gmpp show?"});

    if (picked)
        await vscode.commands.executeCommand("gmpp.chooseBoard", picked.board ?? {});
}

function cursor(): unknown {
    const editor = vscode.window.activeTextEditor;

    return editor && client?.code2ProtocolConverter.asTextDocumentPositionParams(
                         editor.document, editor.selection.active);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
    const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("gmpp");
    const item = vscode.window.createStatusBarItem("board", vscode.StatusBarAlignment.Left);
    let status: Status = {boards: [], chosen: [], problem: null};

    async function executeCommand(command: string, args: unknown[],
                                  next: (command: string, args: unknown[]) =>
                                      unknown): Promise<unknown> {
        if (command === "gmpp.pickBoard")
            return pickBoard(status);
        const result = await next(
            command, AT_CURSOR.includes(command) && args.length === 0 ? [cursor()] : args);
        if (command === "gmpp.chooseBoard") {
            const board = args[0] as Partial<Board>| undefined;
            await context.workspaceState.update(CHOSEN, board);
            if (board?.database && settings().get<boolean>("pointClangd"))
                await pointClangd(board.database);
        }
        return result;
    }

    client = new LanguageClient(
        "gmpp", "gmpp", {
            command: settings().get("path", "gmpp"),
            args: ["lsp", "-o", settings().get("out", "preprocessed")]
        },
        {
            documentSelector: ["c", "cpp"].map(language => ({scheme: "file", language})),
            initializationOptions: () => context.workspaceState.get(CHOSEN),
            middleware: {executeCommand},
        });
    client.registerFeature(abilities);
    Object.assign(item, {name: "gmpp's board", command: "gmpp.pickBoard"});
    context.subscriptions.push(item, ...paintRegions(client),
                               client.onNotification("gmpp/status", (news: Status) => {
                                   status = news;
                                   showStatus(item, status);
                               }));
    await client.start();
}

export async function deactivate(): Promise<void> {
    await client?.stop();
}
