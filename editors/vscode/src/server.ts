// Finds, starts and restarts the server.
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import which from "which";
import type { Subscriptions } from "./documents";
import * as protocol from "./protocol";

const PATH_SETTING = "hlsl.server.path";

export class Server {
  readonly log = vscode.window.createOutputChannel("HLSL", { log: true });
  private readonly status = new vscode.EventEmitter<protocol.Status>();
  private readonly inactiveRegions = new vscode.EventEmitter<protocol.InactiveRegions>();
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onStatus = this.status.event;
  readonly onInactiveRegions = this.inactiveRegions.event;
  readonly onStopped = this.stopped.event;
  private client: lsp.LanguageClient | undefined;
  private lastRestart = Promise.resolve();

  constructor(subscriptions: Subscriptions) {
    subscriptions.push(
      this.log,
      vscode.commands.registerCommand("hlsl.restartServer", () => this.restart()),
      vscode.commands.registerCommand("hlsl.showLog", this.log.show.bind(this.log, undefined, true)),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration(this.reconfigure.bind(this)),
    );
  }

  private async reconfigure(change: vscode.ConfigurationChangeEvent): Promise<void> {
    if (change.affectsConfiguration(PATH_SETTING)) {
      await this.restart();
    } else if (change.affectsConfiguration("hlsl")) {
      await this.client?.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: settings() });
    }
  }

  restart(): Promise<void> {
    this.lastRestart = this.lastRestart
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        this.log.error(String(error));
      });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.stopped.fire();
    // A server that hangs or never started is ended all the same.
    await client?.dispose().catch(() => undefined);
  }

  async request<Params, Result>(
    type: lsp.RequestType<Params, Result, void>,
    params: lsp.RequestParam<Params>,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    await this.lastRestart;
    if (!this.client) {
      throw new Error("The hlsl-ls server is not running.");
    }
    return token ? this.client.sendRequest(type, params, token) : this.client.sendRequest(type, params);
  }

  private async start(): Promise<void> {
    const wanted = configuredExecutable();
    const command = await which(wanted, { nothrow: true });
    if (command === null) {
      void explainMissing(wanted);
      return;
    }
    this.log.info(`Starting ${command}`);
    const client = new lsp.LanguageClient(
      "hlsl",
      "hlsl-ls",
      // Launchers such as pyenv's take orders from files in the current folder, so that is never the workspace.
      { command: resolve(command), args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: protocol.LANGUAGES.flatMap((language) =>
          ["file", "untitled"].map((scheme) => ({ language, scheme })),
        ),
        initializationOptions: settings,
        markdown: { isTrusted: { enabledCommands: ["hlsl.showIr", "hlsl.showDxil"] } },
        outputChannel: this.log,
      },
    );
    client.registerFeature(protocol.capabilities);
    client.onNotification(protocol.status, this.status.fire.bind(this.status));
    client.onNotification(protocol.inactiveRegions, this.inactiveRegions.fire.bind(this.inactiveRegions));
    this.client = client;
    await client.start();
  }
}

function settings(): { hlsl: unknown } {
  return { hlsl: vscode.workspace.getConfiguration().get("hlsl") };
}

/** VS Code hides an untrusted workspace's own value; this also ignores a user's value that points into it. */
function configuredExecutable(): string {
  const setting = vscode.workspace.getConfiguration().get<string>(PATH_SETTING, "").trim();
  const path = setting.replace(/^~(?=[\\/])/, homedir);
  if (isAbsolute(path) || !/[\\/]/.test(path)) {
    return path || "hlsl-ls";
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    return "hlsl-ls";
  }
  return resolve(folder.uri.fsPath, path.replace("${workspaceFolder}", "."));
}

async function explainMissing(wanted: string): Promise<void> {
  const problem = wanted === "hlsl-ls" ? "is not on PATH" : `is not where ${PATH_SETTING} says`;
  const choice = await vscode.window.showErrorMessage(
    `The hlsl-ls server ${problem}. Install it with "pip install ." in a clone of hlsl-ls, or set its path.`,
    "Set Path",
    "Try Again",
  );
  if (choice === "Set Path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("hlsl.restartServer");
  }
}
