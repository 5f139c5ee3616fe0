-- Talks to the server that a buffer is attached to.
local M = {}

--- @return vim.lsp.Client?
function M.of(buffer)
  return vim.lsp.get_clients({ name = 'hlsl_ls', bufnr = buffer })[1]
end

--- Like `of`, but tells the user if there is none.
function M.required(buffer)
  local client = M.of(buffer)
  if not client then
    vim.notify('hlsl-ls is not attached to this buffer; see :checkhealth hlsl_ls', vim.log.levels.ERROR)
  end
  return client
end

function M.params(buffer, fields)
  return vim.tbl_extend('error', { textDocument = { uri = vim.uri_from_bufnr(buffer) } }, fields or {})
end

--- The buffer that has a URI open, if any. Unlike vim.uri_to_bufnr, it creates none.
function M.buffer_of(uri)
  local name = vim.fs.normalize(vim.uri_to_fname(uri))
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buffer)
    return vim.api.nvim_buf_is_loaded(buffer) and vim.fs.normalize(vim.api.nvim_buf_get_name(buffer)) == name
  end)
end

--- JSON's null arrives as vim.NIL inside lists, and in newer versions inside objects too.
function M.present(value)
  return value ~= vim.NIL and value or nil
end

return M
