// Dims the branches that the preprocessor skips.
import * as vscode from "vscode";
import { editorsOf, keyOf, toRange, type Subscriptions } from "./documents";
import type { Server } from "./server";

export function dimInactiveRegions(server: Server, subscriptions: Subscriptions): void {
  const dimmed = vscode.window.createTextEditorDecorationType({ opacity: "0.45" });
  const regions = new Map<string, vscode.Range[]>();
  const paint = (editors: readonly vscode.TextEditor[]) => {
    for (const editor of editors) {
      editor.setDecorations(dimmed, regions.get(keyOf(editor.document.uri)) ?? []);
    }
  };
  subscriptions.push(
    dimmed,
    server.onInactiveRegions(({ textDocument, regions: ranges }) => {
      regions.set(keyOf(textDocument.uri), ranges.map(toRange));
      paint(editorsOf(textDocument.uri));
    }),
    server.onStopped(() => {
      regions.clear();
      paint(vscode.window.visibleTextEditors);
    }),
    vscode.window.onDidChangeVisibleTextEditors(paint),
    vscode.workspace.onDidCloseTextDocument((document) => regions.delete(keyOf(document.uri))),
  );
}
