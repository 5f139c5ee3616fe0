-- Drives a second Neovim with keys, as a user would. The argument is a copy of editors/test-workspace.
local plugin = vim.fs.normalize(vim.fn.fnamemodify(arg[0], ':p') .. '/../..')
local workspace = arg[1]
local editor = vim.fn.jobstart({
  vim.v.progpath, '--clean', '--embed', '--headless', '-n',
  '--cmd', ('lua vim.opt.runtimepath:append(%q)'):format(plugin),
  '-c', "lua vim.lsp.enable('hlsl_ls')",
}, { rpc = true, cwd = workspace })

local function evaluate(expression)
  return vim.rpcrequest(editor, 'nvim_exec_lua', 'return ' .. expression, {})
end

local function press(keys)
  vim.rpcrequest(editor, 'nvim_input', keys)
end

--- Waits until the expression, as text, holds `wanted`; or with `present` false, until it does not.
local function expect(expression, wanted, present)
  local seen
  local arrived = vim.wait(60000, function()
    local mode = vim.rpcrequest(editor, 'nvim_get_mode')
    assert(not mode.blocking, 'the editor waits at a prompt, in mode ' .. mode.mode)
    seen = evaluate(expression)
    seen = type(seen) == 'string' and seen or vim.json.encode(seen)
    return (seen:find(wanted, 1, true) ~= nil) == (present ~= false)
  end, 50)
  local verb = present == false and 'should not hold' or 'should hold'
  assert(arrived, ('%s\n%s %q, but is:\n%s'):format(expression, verb, wanted, seen))
end

evaluate([[(function()
  vim.o.columns, vim.o.lines, vim.o.cmdheight = 200, 60, 10
  function _G.text_of(filetype)
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      local buffer = vim.api.nvim_win_get_buf(window)
      if vim.bo[buffer].filetype == filetype then
        return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n'), buffer
      end
    end
    return '', 0
  end
  function _G.marked(filetype, namespace)
    local _, buffer = text_of(filetype)
    local lines = {}
    local id = vim.api.nvim_create_namespace(namespace)
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, id, 0, -1, { details = true })) do
      vim.list_extend(lines, vim.api.nvim_buf_get_lines(buffer, mark[2], mark[4].end_row or mark[2] + 1, false))
    end
    return '<' .. table.concat(lines, '\n') .. '>'
  end
end)()]])

local CODES = 'vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0))'
local PREVIEW = "(text_of('hlslpreview'))"
local STATUS = "vim.b.hlsl_ls_status or ''"

local tests = {}
local function test(name, body)
  table.insert(tests, { name = name, body = body })
end

test('detects file types', function()
  expect("vim.filetype.match({ filename = 'Common.ush' })", 'hlsl')
  expect("vim.filetype.match({ filename = 'Lit.shader' })", 'shaderlab')
end)

test('shows a diagnostic, and clears it after an edit', function()
  press(':edit broken.hlsl<CR>')
  expect(CODES, 'missing-semantic')
  press('ggf)i : TEXCOORD<Esc>')
  expect(CODES, 'missing-semantic', false)
end)

test('completes an intrinsic', function()
  press('2Goreturn smoothst<C-x><C-o>')
  expect('vim.api.nvim_get_current_line() .. vim.json.encode(vim.fn.complete_info().items)', 'smoothstep')
  press('<Esc>:edit!<CR>')
end)

test('highlights with tree-sitter', function()
  press(':edit shade.hlsl<CR>')
  expect([[(function()
    local highlighter = vim.treesitter.highlighter.active[vim.api.nvim_get_current_buf()]
    return highlighter and highlighter.tree:parse() and vim.treesitter.get_captures_at_pos(0, 19, 8) or {}
  end)()]], '"function"')
end)

test('dims the inactive branch', function()
  expect("marked('hlsl', 'hlsl_ls.inactive')", '<    lit *= exp(-fogDensity * surface.position.w);>')
  expect(STATUS, 'pixel · Shade · Clear')
end)

test('hovers for DXIL', function()
  press('/Shade(<CR>K')
  expect("(text_of('markdown'))", 'dx.op.')
  press('l')
end)

test('opens DXIL in a split, with the cursors linked both ways', function()
  press(':HlslDxil<CR>')
  expect(PREVIEW, 'dx.op.sample')
  press('/clip(<CR>')
  expect("marked('hlslpreview', 'hlsl_ls.linked')", 'dx.op.discard')
  expect("marked('hlslpreview', 'hlsl_ls.linked')", 'dx.op.sample', false)
  press('<C-w>l?= call .*dx.op.sample<CR>')
  expect("marked('hlsl', 'hlsl_ls.linked')", '<    float4 base = albedo.Sample(bilinear, surface.uv);>')
  press('<C-w>h')
end)

test('the split follows edits, and says when it is out of date', function()
  press('ggO// above<CR><CR><Esc>/clip(<CR>obase = sqrt(bas);<Esc>')
  expect(PREVIEW, '; Out of date: ')
  press('hie<Esc>')
  expect(PREVIEW, 'Sqrt')
  expect(PREVIEW, '; Shade: ')
end)

test('switches variant', function()
  expect("vim.fn.getcompletion('HlslVariant F', 'cmdline')", '["Fog"]')
  press(':HlslVariant Fog<CR>')
  expect(STATUS, 'Shade · Fog')
  expect("marked('hlsl', 'hlsl_ls.inactive')", '<>')
  expect(PREVIEW, 'Exp(')
  press(':HlslVariant!<CR>')
  expect(STATUS, 'Shade · Clear')
end)

test('goes from a line of the split into an include', function()
  press('<C-w>lgg/dx.op.dot3<CR><CR>')
  expect("vim.fn.expand('%:t') .. vim.api.nvim_get_current_line()", 'lighting.hlsli    return colour')
  expect(STATUS, 'in shade.hlsl')
  press('<C-w>lq')
  expect('#vim.api.nvim_list_wins()', '1')
end)

test('opens the IR', function()
  press(':HlslIr<CR>')
  expect(PREVIEW, 'llvm.dx.saturate')
  press('<C-w>lq')
end)

test('a code lens opens the split', function()
  press(':buffer shade.hlsl<CR>')
  expect("vim.fn.expand('%:t')", 'shade.hlsl')
  evaluate([[(function()
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    for _, lens in ipairs(client:request_sync('textDocument/codeLens', params, 60000).result) do
      if lens.command.title == 'Show DXIL' then
        client:exec_cmd(lens.command)
      end
    end
  end)()]])
  expect(PREVIEW, '; Shade: ')
  press('<C-w>lq')
end)

test('a saved configuration applies at once', function()
  press(':buffer shade.hlsl<CR>:split shadertoolsconfig.json<CR>:%s/Clear/Sunny/ | write | close<CR>')
  expect(STATUS, 'Shade · Sunny')
end)

test('is healthy, and has help', function()
  press(':checkhealth hlsl_ls<CR>')
  expect("(text_of('checkhealth'))", 'The tree-sitter parser is loaded')
  expect("(text_of('checkhealth'))", 'ERROR', false)
  evaluate(('vim.cmd.helptags(%q)'):format(plugin .. '/doc'))
  press(':help :HlslDxil<CR>')
  expect("vim.fn.expand('%:t')", 'hlsl-ls.txt')
  expect("'<' .. vim.v.errmsg .. '>'", '<>')
end)

-- Each test starts where the last one ended, so the first failure ends the run.
local passed = 0
for _, each in ipairs(tests) do
  local succeeded, problem = pcall(each.body)
  io.write(succeeded and 'ok     ' or 'FAILED ', each.name, '\n')
  if not succeeded then
    press('<Esc>')
    io.write(problem, '\n', evaluate("vim.fn.execute('messages')"), '\n')
    break
  end
  passed = passed + 1
end
vim.fn.jobstop(editor)
io.write(('nvim: %d passed, %d failed\n'):format(passed, #tests - passed))
os.exit(passed == #tests and 0 or 1)
