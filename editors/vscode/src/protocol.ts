// The server's extensions of LSP, as docs/protocol.md describes them.
import * as lsp from "vscode-languageclient/node";

export const LANGUAGES = ["hlsl", "shaderlab"];

export type View = "ir" | "dxil";

interface ForDocument {
  textDocument: lsp.TextDocumentIdentifier;
}

export interface Lowered {
  text: string;
  lines: (lsp.Location | null)[];
  function: string | null;
  cost: { alu: number; texture: number; memory: number; branches: number } | null;
}

export interface NotLowered {
  reason: string;
  location: lsp.Location | null;
}

export interface Status {
  uri: string;
  profile: string | null;
  entries: { name: string; stage: string }[];
  variant: string | null;
  includer: string | null;
}

export interface Configuration extends Status {
  variants: string[];
  includers: string[];
  flags: { flag: string; origin: string }[];
}

export interface InactiveRegions {
  textDocument: lsp.VersionedTextDocumentIdentifier;
  regions: lsp.Range[];
}

function request<Params, Result>(name: string) {
  return new lsp.RequestType<ForDocument & Params, Result, void>(`hlsl-ls/${name}`);
}

export const lower = request<{ position: lsp.Position; view: View }, Lowered | NotLowered>("lower");
export const configuration = request<object, Configuration>("configuration");
export const selectVariant = request<{ variant: string | null }, Configuration>("selectVariant");
export const selectIncluder = request<{ includer: string | null }, Configuration>("selectIncluder");
export const status = new lsp.NotificationType<Status>("hlsl-ls/status");
export const inactiveRegions = new lsp.NotificationType<InactiveRegions>("hlsl-ls/inactiveRegions");

export const capabilities: lsp.StaticFeature = {
  fillClientCapabilities(client) {
    client.experimental = {
      hlslLs: { inactiveRegions: true, status: true, previewCommands: true, commandLinks: true },
    };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};
