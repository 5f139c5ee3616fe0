// Bundles the extension, and copies in what it shares with the server.
import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await copyFile("../../hlsl_ls/project/shadertoolsconfig.schema.json", "out/shadertoolsconfig.schema.json");
await copyFile("../../LICENSE", "LICENSE");
