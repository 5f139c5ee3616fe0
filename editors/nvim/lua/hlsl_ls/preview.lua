-- The IR or DXIL of one function in a split, which follows edits and the cursor.
local server = require('hlsl_ls.client')
local present = server.present

local M = {}

-- Lowering waits for a pause in typing, so that diagnostics come first.
local PAUSE_MILLISECONDS = 150

local anchors = vim.api.nvim_create_namespace('hlsl_ls.anchor')
local linked = vim.api.nvim_create_namespace('hlsl_ls.linked')
local stale = vim.api.nvim_create_namespace('hlsl_ls.stale')
local timer = assert(vim.uv.new_timer())

--- By their own buffer. `origins` holds the source location of each line, and `anchor` an extmark in the function.
local previews = {}

local function light(buffer, rows)
  for _, row in ipairs(rows) do
    vim.api.nvim_buf_set_extmark(buffer, linked, row - 1, 0, { line_hl_group = 'HlslLinked', strict = false })
  end
  for _, window in ipairs(rows[1] and vim.fn.win_findbuf(buffer) or {}) do
    vim.api.nvim_win_set_cursor(window, { math.min(rows[1], vim.api.nvim_buf_line_count(buffer)), 0 })
  end
end

local function rows_from(preview, path, line)
  local rows = {}
  for row, origin in pairs(preview.origins) do
    if origin.range.start.line <= line and line <= origin.range['end'].line and origin.path == path then
      rows[#rows + 1] = row
    end
  end
  table.sort(rows)
  return rows
end

local function unlight()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    vim.api.nvim_buf_clear_namespace(buffer, linked, 0, -1)
  end
end

--- Lights up, on the other side, the lines that match the one under the cursor.
local function link()
  unlight()
  local current, row = vim.api.nvim_get_current_buf(), vim.fn.line('.')
  if previews[current] then
    local origin = previews[current].origins[row]
    local source = origin and server.buffer_of(origin.uri)
    if source then
      light(source, vim.fn.range(origin.range.start.line + 1, origin.range['end'].line + 1))
    end
    return
  end
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(current))
  for buffer, preview in pairs(previews) do
    light(buffer, rows_from(preview, path, row - 1))
  end
end

local function with_path(location)
  if present(location) then
    return vim.tbl_extend('keep', location, { path = vim.fs.normalize(vim.uri_to_fname(location.uri)) })
  end
end

local function heading(result)
  local cost = present(result.cost)
  local template = ': %d ALU, %d texture, %d memory, %d branches'
  local counts = cost and template:format(cost.alu, cost.texture, cost.memory, cost.branches)
  return '; ' .. (present(result['function']) or 'the whole shader') .. (counts or '')
end

local function write(buffer, last, text)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, last, false, vim.split(text, '\n', { trimempty = true }))
  vim.bo[buffer].modifiable = false
end

--- While the source cannot be lowered, the last good code stays, dimmed, under a line that says why.
local function display(buffer, preview, result)
  vim.api.nvim_buf_clear_namespace(buffer, stale, 0, -1)
  if result.reason then
    local count = vim.api.nvim_buf_line_count(buffer)
    preview.origins = { (with_path(result.location)) }
    write(buffer, 1, '; ' .. (count > 1 and 'Out of date: ' or '') .. result.reason:gsub('\n', ' '))
    vim.api.nvim_buf_set_extmark(buffer, stale, 0, 0, { end_row = count, hl_group = 'HlslInactive', strict = false })
    return
  end
  preview.origins = {}
  for index, location in pairs(result.lines) do
    preview.origins[index + 1] = with_path(location)
  end
  write(buffer, -1, heading(result) .. '\n' .. result.text)
end

local function refresh(buffer, on_shown)
  local preview = previews[buffer]
  local client = preview and vim.api.nvim_buf_is_loaded(preview.source) and server.of(preview.source)
  if not client then
    return
  end
  local row, column = unpack(vim.api.nvim_buf_get_extmark_by_id(preview.source, anchors, preview.anchor, {}))
  local line = vim.api.nvim_buf_get_lines(preview.source, row, row + 1, false)[1] or ''
  local position = { line = row, character = vim.str_utfindex(line, client.offset_encoding, column, false) }
  local params = server.params(preview.source, { position = position, view = preview.view })
  preview.latest = params
  client:request('hlsl-ls/lower', params, function(problem, result)
    if previews[buffer] ~= preview or preview.latest ~= params then
      return
    elseif problem and problem.code == vim.lsp.protocol.ErrorCodes.ContentModified then
      return refresh(buffer, on_shown)
    end
    display(buffer, preview, result or { reason = problem.message })
    if on_shown then
      on_shown()
    end
    link()
  end, preview.source)
end

local function refresh_soon()
  timer:start(
    PAUSE_MILLISECONDS,
    0,
    vim.schedule_wrap(function()
      for buffer in pairs(previews) do
        refresh(buffer)
      end
    end)
  )
end

local function watch()
  local group = vim.api.nvim_create_augroup('hlsl_ls.preview', {})
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI', 'WinEnter' }, { group = group, callback = link })
  vim.api.nvim_create_autocmd('User', { group = group, pattern = 'HlslStatus', callback = refresh_soon })
  vim.api.nvim_create_autocmd('LspNotify', {
    group = group,
    callback = function(event)
      if vim.lsp.get_client_by_id(event.data.client_id).name == 'hlsl_ls' and event.data.method:find('/didChange') then
        refresh_soon()
      end
    end,
  })
end

local function drop_anchor(preview)
  if vim.api.nvim_buf_is_loaded(preview.source) then
    vim.api.nvim_buf_del_extmark(preview.source, anchors, preview.anchor)
  end
end

local function forget(buffer)
  drop_anchor(previews[buffer])
  previews[buffer] = nil
  if not next(previews) then
    vim.api.nvim_del_augroup_by_name('hlsl_ls.preview')
    unlight()
  end
end

local function jump_to_source(buffer)
  local preview = previews[buffer]
  local origin, client = preview.origins[vim.fn.line('.')], server.of(preview.source)
  local window = vim.fn.win_findbuf(preview.source)[1]
  if origin and client and window then
    vim.api.nvim_set_current_win(window)
    vim.lsp.util.show_document(origin, client.offset_encoding, { focus = true, reuse_win = true })
  end
end

local function create_split(view, source)
  local buffer = vim.api.nvim_create_buf(false, true)
  local name = vim.fs.basename(vim.api.nvim_buf_get_name(source))
  vim.api.nvim_buf_set_name(buffer, ('hlsl-%s://%d/%s'):format(view, source, name))
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modeline = false
  vim.bo[buffer].filetype = 'hlslpreview'
  vim.wo[vim.api.nvim_open_win(buffer, false, { split = 'right' })][0].wrap = false
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close the preview' })
  vim.keymap.set('n', '<CR>', function()
    jump_to_source(buffer)
  end, { buffer = buffer, desc = 'Go to the source of this line' })
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buffer,
    callback = function()
      forget(buffer)
    end,
  })
  return buffer
end

--- `row` and `column` count from 0, in bytes. A source has one split for each view.
function M.open(view, source, row, column)
  if not server.required(source) then
    return
  end
  local buffer = vim.iter(pairs(previews)):find(function(_, preview)
    return preview.source == source and preview.view == view
  end)
  if buffer then
    drop_anchor(previews[buffer])
  else
    buffer = create_split(view, source)
  end
  local anchor = vim.api.nvim_buf_set_extmark(source, anchors, row, column, { strict = false })
  previews[buffer] = { source = source, view = view, anchor = anchor, origins = {} }
  write(buffer, -1, '; Lowering…')
  watch()
  refresh(buffer, function()
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      vim.api.nvim_win_call(window, function()
        local definition = math.max(vim.fn.search('^define ', 'cnw'), 1)
        vim.fn.winrestview({ lnum = definition, topline = definition })
      end)
    end
  end)
end

return M
