const vscode = require("vscode");
const {LanguageClient} = require("vscode-languageclient/node");

let client;

async function restart() {
    const args = vscode.workspace.getConfiguration("clangd").get("arguments");

    await client?.stop();
    client = new LanguageClient("clangd", {command: "clangd", args: [...args, "--background-index=0"]},
                                {documentSelector: ["c"]});
    await client.start();
}

exports.activate = () => {
    vscode.commands.registerCommand("clangd.restart", restart);
    return restart();
};
