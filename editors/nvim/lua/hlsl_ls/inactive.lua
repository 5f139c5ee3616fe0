-- Dims the branches that the preprocessor skips.
local M = {}

local namespace = vim.api.nvim_create_namespace('hlsl_ls.inactive')

function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

function M.dim(params)
  local buffer = require('hlsl_ls.client').buffer_of(params.textDocument.uri)
  if not buffer then
    return
  end
  M.clear(buffer)
  for _, region in ipairs(params.regions) do
    local ends_at_line_start = region['end'].character == 0 and region['end'].line > region.start.line
    vim.api.nvim_buf_set_extmark(buffer, namespace, region.start.line, 0, {
      end_row = region['end'].line + (ends_at_line_start and 0 or 1),
      hl_group = 'HlslInactive',
      priority = vim.hl.priorities.semantic_tokens + 10,
      strict = false,
    })
  end
end

return M
