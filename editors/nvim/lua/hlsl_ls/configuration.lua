-- The profile, entry, variant and includer in force for a buffer.
local server = require('hlsl_ls.client')
local present = server.present

local M = {}

local TIMEOUT_MILLISECONDS = 5000

local kinds = {
  variant = {
    method = 'hlsl-ls/selectVariant',
    list = 'variants',
    label = tostring,
    none = 'This file has no variants',
  },
  includer = {
    method = 'hlsl-ls/selectIncluder',
    list = 'includers',
    label = function(uri)
      return vim.fn.fnamemodify(vim.uri_to_fname(uri), ':.')
    end,
    none = 'No shader includes this file',
  },
}

local function summary(status)
  local only = #status.entries == 1 and status.entries[1] or {}
  local parts = {}
  parts[#parts + 1] = present(status.profile) or only.stage
  parts[#parts + 1] = only.name or (#status.entries > 1 and #status.entries .. ' entries' or nil)
  parts[#parts + 1] = present(status.variant)
  parts[#parts + 1] = present(status.includer) and 'in ' .. vim.fs.basename(vim.uri_to_fname(status.includer))
  return table.concat(parts, ' · ')
end

function M.record(status)
  local buffer = server.buffer_of(status.uri)
  if buffer then
    vim.b[buffer].hlsl_ls_status = summary(status)
    vim.api.nvim_exec_autocmds('User', { pattern = 'HlslStatus', modeline = false, data = { buffer = buffer } })
    vim.cmd.redrawstatus()
  end
end

local function request(method, buffer, fields, on_result)
  local client = server.required(buffer)
  if client then
    client:request(method, server.params(buffer, fields), function(problem, result)
      if problem then
        vim.notify(problem.message, vim.log.levels.ERROR)
      elseif on_result then
        on_result(result)
      end
    end, buffer)
  end
end

--- With no name, asks the user.
function M.select(kind_name, name, to_default)
  local kind, buffer = kinds[kind_name], vim.api.nvim_get_current_buf()
  local function apply(value)
    if value then
      request(kind.method, buffer, { [kind_name] = value })
    end
  end
  if to_default then
    return apply(vim.NIL)
  end
  request('hlsl-ls/configuration', buffer, nil, function(configuration)
    local choices = configuration[kind.list]
    local named = vim.iter(choices):find(function(choice)
      return kind.label(choice) == name
    end)
    if #choices == 0 then
      vim.notify(kind.none)
    elseif named then
      apply(named)
    elseif name ~= '' then
      vim.notify(('This file has no %s called %s'):format(kind_name, name), vim.log.levels.ERROR)
    else
      vim.ui.select(choices, {
        prompt = 'Choose the ' .. kind_name,
        format_item = function(choice)
          return kind.label(choice) .. (choice == configuration[kind_name] and ' (current)' or '')
        end,
      }, apply)
    end
  end)
end

function M.complete(kind_name, prefix)
  local kind, buffer = kinds[kind_name], vim.api.nvim_get_current_buf()
  local client, params = server.of(buffer), server.params(buffer)
  local reply = client and client:request_sync('hlsl-ls/configuration', params, TIMEOUT_MILLISECONDS, buffer)
  local labels = vim.tbl_map(kind.label, reply and reply.result and reply.result[kind.list] or {})
  return vim.tbl_filter(function(label)
    return vim.startswith(label, prefix)
  end, labels)
end

function M.show()
  request('hlsl-ls/configuration', vim.api.nvim_get_current_buf(), nil, function(configuration)
    local chunks = { { summary(configuration), 'Title' } }
    for _, flag in ipairs(configuration.flags) do
      vim.list_extend(chunks, { { '\n' .. flag.flag .. '  ' }, { flag.origin, 'Comment' } })
    end
    vim.api.nvim_echo(chunks, true, {})
  end)
end

return M
