import type * as vscode from "vscode";
import { dimInactiveRegions } from "./inactive";
import { Previews } from "./previews";
import { Server } from "./server";
import { showStatus } from "./status";

let server: Server | undefined;

export async function activate({ subscriptions }: vscode.ExtensionContext): Promise<void> {
  server = new Server(subscriptions);
  new Previews(server, subscriptions);
  showStatus(server, subscriptions);
  dimInactiveRegions(server, subscriptions);
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
