// Uses the extension as a person would. Each test starts where the last one ended.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Workbench, writeJson } from "./workbench.mjs";

const SHADER = "shade.hlsl";
const DXIL = "shade.hlsl.dxil.ll";
const workbench = new Workbench();
const marker = join(workbench.scratch, "the-workspace-chose-the-server");
const find = (selector, hasText) => workbench.page.locator(selector, { hasText }).first();
const status = (text) => find('.statusbar-item[id$="hlsl.status"]', text);
const type = (text) => workbench.page.keyboard.type(text);
const paste = (text) => workbench.page.keyboard.insertText(text);
const press = (key) => workbench.page.keyboard.press(key);

let hasFailed = false;

function step(name, body) {
  test(name, async (context) => {
    if (hasFailed) {
      return context.skip("an earlier step failed");
    }
    hasFailed = true;
    await body().finally(() => workbench.screenshot(name.replace(/\W+/g, "-")));
    hasFailed = false;
  });
}

async function opacityOf(text) {
  const spans = workbench.line(SHADER, text).locator("span span");
  return Number(await spans.last().evaluate((span) => getComputedStyle(span).opacity));
}

before(async () => {
  const impostor = join(workbench.scratch, "impostor");
  writeFileSync(impostor, `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
  writeJson(join(workbench.workspace, ".vscode/settings.json"), { "hlsl.server.path": impostor });
  writeFileSync(join(workbench.workspace, "unreal.usf"), "float Twice(float x) { return 2 * y; }\n");
  await workbench.start();
});
after(() => workbench.stop());

step("shows a diagnostic", async () => {
  await workbench.open("broken.hlsl");
  await workbench.editor("broken.hlsl").locator(".squiggly-error").first().waitFor();
  await workbench.goTo(1, 21);
  await workbench.command("Show or Focus Hover");
  await find(".monaco-hover:visible", "missing-semantic").waitFor();
});

step("an untrusted workspace does not choose the executable", async () => {
  await find(".statusbar-item", "Restricted Mode").waitFor();
  assert.equal(existsSync(marker), false);
});

step("an edit clears the diagnostic", async () => {
  await press("Escape");
  await workbench.goTo(1, 22);
  await paste(" : UV");
  await workbench.editor("broken.hlsl").locator(".squiggly-error").first().waitFor({ state: "detached" });
});

step("completes an intrinsic", async () => {
  await workbench.goTo(3, 28);
  await type(" * smoothst");
  await find(".suggest-widget .monaco-list-row.focused", "smoothstep").waitFor();
  await workbench.screenshot("completion");
  await press("Tab");
  await workbench.line("broken.hlsl", "* smoothstep").waitFor();
  await workbench.command("File: Revert File");
});

step("serves Unreal's files", async () => {
  await workbench.open("unreal.usf");
  await workbench.editor("unreal.usf").locator(".squiggly-error").first().waitFor();
});

step("shows the configuration, and dims the inactive branch", async () => {
  await workbench.open(SHADER);
  await status("pixel · Shade · Clear").waitFor();
  await workbench.line(SHADER, "lit *= exp").locator('[class*="TextEditorDecorationType"]').first().waitFor();
  assert.ok((await opacityOf("lit *= exp")) < 0.6);
  assert.equal(await opacityOf("clip(base"), 1);
});

step("hovers for DXIL", async () => {
  await workbench.command("View: Close Other Editors in Group");
  await workbench.command("View: Toggle Primary Side Bar Visibility");
  await workbench.goTo(20, 10);
  await workbench.command("Show or Focus Hover");
  await find(".monaco-hover:visible", "dx.op.").waitFor();
});

step("the hover links to the side view", async () => {
  await find(".monaco-hover:visible a", "DXIL").click();
  await workbench.line(DXIL, "dx.op.sample").waitFor();
  await workbench.page.mouse.move(0, 0);
  await workbench.clickLine(SHADER, "#if FOG");
  await find(".monaco-hover:visible").waitFor({ state: "hidden" });
});

step("the cursor in either view lights up the other", async () => {
  await workbench.clickLine(DXIL, "dx.op.discard(i32 82");
  await workbench.expectLinked(SHADER, "clip(base");
  await workbench.clickLine(SHADER, "albedo.Sample");
  await workbench.expectLinked(DXIL, "dx.op.sample");
});

step("the side view follows edits", async () => {
  await workbench.goTo(23, 5);
  await paste("base.a = sqrt(base.a); ");
  await workbench.line(DXIL, "dx.op.unary.f32(i32 24").waitFor();
  await workbench.command("File: Revert File");
  await workbench.line(DXIL, "dx.op.unary.f32(i32 24").waitFor({ state: "detached" });
});

step("the status bar switches variant", async () => {
  await status("Clear").click();
  await find(".quick-input-list .monaco-list-row", "Fog").waitFor();
  await workbench.screenshot("variants");
  await find(".quick-input-list .monaco-list-row", "Fog").click();
  await status("Shade · Fog").waitFor();
  await workbench.goTo(26, 5);
  await workbench.expectLinked(DXIL, "dx.op.unary.f32(i32 21");
});

step("the code lens opens the IR", async () => {
  await find(".codelens-decoration a", /\bIR\b/).click();
  await workbench.line("shade.hlsl.ir.ll", "llvm.dx.").waitFor();
  await workbench.command("View: Close Editors in Other Groups");
  await workbench.command("View: Toggle Primary Side Bar Visibility");
});

step("validates the configuration file against the schema", async () => {
  await workbench.open("shadertoolsconfig.json");
  await workbench.goTo(2, 3);
  await type('"hlsl.virtualDir');
  await find(".suggest-widget .monaco-list-row", "hlsl.virtualDirectoryMappings").waitFor();
  await workbench.command("File: Revert File");
});

step("a header shows its includer, also after a restart", async () => {
  await workbench.open("lighting.hlsli");
  await status("in shade.hlsl").waitFor();
  await workbench.command("HLSL: Restart Server");
  await status("Clear · in shade.hlsl").waitFor();
});

step("a setting applies at once", async () => {
  workbench.setMachineSettings({ "hlsl.targetProfile": "ps_6_2", "hlsl.entryPoint": "Shade" });
  await status("ps_6_2 · Shade").waitFor();
});

step("says how to install a missing server", async () => {
  workbench.setMachineSettings({ "hlsl.server.path": join(workbench.scratch, "nowhere") });
  await find(".notification-toast", "pip install").waitFor();
});
