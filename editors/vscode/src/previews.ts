// Shows previews beside their source, and links the cursors of the two.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { activeShader, editorsOf, isShader, keyOf, type Subscriptions } from "./documents";
import { Preview, SCHEME } from "./preview";
import type { View } from "./protocol";
import type { Server } from "./server";

// Lowering waits for a pause in typing, so that diagnostics come first.
const PAUSE_MILLISECONDS = 150;

export class Previews implements vscode.TextDocumentContentProvider, vscode.DefinitionProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly open = new Map<string, Preview>();
  private readonly stale = vscode.window.createTextEditorDecorationType({ opacity: "0.45" });
  private readonly linked = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.wordHighlightStrongForeground"),
  });
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    subscriptions: Subscriptions,
  ) {
    const refreshSoon = this.refreshSoon.bind(this);
    subscriptions.push(
      this.stale,
      this.linked,
      vscode.commands.registerCommand("hlsl.showIr", this.show.bind(this, "ir")),
      vscode.commands.registerCommand("hlsl.showDxil", this.show.bind(this, "dxil")),
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerDefinitionProvider({ scheme: SCHEME }, this),
      vscode.workspace.onDidChangeTextDocument(this.onEdit.bind(this)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.open.delete(keyOf(uri))),
      vscode.window.onDidChangeTextEditorSelection(this.onCursor.bind(this)),
      vscode.window.onDidChangeVisibleTextEditors(refreshSoon),
      vscode.workspace.onDidSaveTextDocument(refreshSoon),
      vscode.workspace.onDidChangeConfiguration(refreshSoon),
      server.onStatus(refreshSoon),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.open.get(keyOf(uri))?.text ?? "; Run Show IR or Show DXIL again to fill this view.";
  }

  provideDefinition(document: vscode.TextDocument, position: vscode.Position): vscode.Location | undefined {
    return this.open.get(keyOf(document.uri))?.originOf(position.line);
  }

  /** Links and code lenses give a URI and a position. Menus and keys mean the cursor. */
  private async show(view: View, uri?: unknown, position?: lsp.Position): Promise<void> {
    const editor = activeShader();
    const source =
      typeof uri === "string" ? await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)) : editor?.document;
    const at = typeof uri === "string" ? position : editor?.selection.active;
    if (!source || !at) {
      return;
    }
    const preview = new Preview(source, view, source.offsetAt(new vscode.Position(at.line, at.character)));
    this.open.get(keyOf(preview.uri))?.cancel();
    this.open.set(keyOf(preview.uri), preview);
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Lowering" }, () =>
      this.refresh(preview),
    );
    const viewColumn = editorsOf(preview.uri)[0]?.viewColumn ?? vscode.ViewColumn.Beside;
    const shown = await vscode.window.showTextDocument(preview.uri, {
      viewColumn,
      preserveFocus: true,
      preview: false,
    });
    const definition = preview.text.split("\n").findIndex((line) => line.startsWith("define "));
    shown.revealRange(lineRange(Math.max(definition, 0)), vscode.TextEditorRevealType.AtTop);
    this.link();
  }

  private onEdit(event: vscode.TextDocumentChangeEvent): void {
    if (event.document.uri.scheme === SCHEME) {
      this.link();
    } else if (isShader(event.document) && event.contentChanges.length) {
      for (const preview of this.open.values()) {
        preview.follow(event);
        preview.cancel();
      }
      this.refreshSoon();
    }
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const preview of this.open.values()) {
        if (editorsOf(preview.uri).length) {
          void this.refresh(preview);
        }
      }
    }, PAUSE_MILLISECONDS);
  }

  private async refresh(preview: Preview): Promise<void> {
    if (await preview.refresh(this.server)) {
      this.changed.fire(preview.uri);
      this.link();
    }
  }

  private onCursor({ textEditor }: vscode.TextEditorSelectionChangeEvent): void {
    this.link(textEditor === vscode.window.activeTextEditor);
  }

  /** Lights up, in every other editor, the lines that match those under the active cursor. */
  private link(scrollsToThem = false): void {
    const active = vscode.window.activeTextEditor;
    const origin = active && this.open.get(keyOf(active.document.uri))?.originOf(active.selection.active.line);
    for (const editor of vscode.window.visibleTextEditors) {
      const preview = this.open.get(keyOf(editor.document.uri));
      let ranges: vscode.Range[] = [];
      if (preview) {
        editor.setDecorations(
          this.stale,
          preview.isStale ? [new vscode.Range(1, 0, editor.document.lineCount, 0)] : [],
        );
        ranges = active ? preview.linesFrom(active.document.uri, active.selection).map(lineRange) : [];
      } else if (origin && keyOf(origin.uri) === keyOf(editor.document.uri)) {
        ranges = [origin.range];
      }
      editor.setDecorations(this.linked, ranges);
      const [first] = ranges;
      const isVisible = (range: vscode.Range) => editor.visibleRanges.some((visible) => visible.contains(range.start));
      if (scrollsToThem && first && !ranges.some(isVisible)) {
        editor.revealRange(first, vscode.TextEditorRevealType.InCenter);
      }
    }
  }
}

function lineRange(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}
