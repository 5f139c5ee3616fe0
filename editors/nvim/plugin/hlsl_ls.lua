if vim.g.loaded_hlsl_ls or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_hlsl_ls = true

vim.api.nvim_set_hl(0, 'HlslInactive', { default = true, link = 'Comment' })
vim.api.nvim_set_hl(0, 'HlslLinked', { default = true, link = 'Visual' })

for name, view in pairs({ HlslIr = 'ir', HlslDxil = 'dxil' }) do
  vim.api.nvim_create_user_command(name, function()
    local row, column = unpack(vim.api.nvim_win_get_cursor(0))
    require('hlsl_ls.preview').open(view, vim.api.nvim_get_current_buf(), row - 1, column)
  end, { desc = ('Show the %s of the function at the cursor'):format(view:upper()) })
end

for name, kind in pairs({ HlslVariant = 'variant', HlslIncluder = 'includer' }) do
  vim.api.nvim_create_user_command(name, function(command)
    require('hlsl_ls.configuration').select(kind, command.args, command.bang)
  end, {
    nargs = '?',
    bang = true,
    complete = function(prefix)
      return require('hlsl_ls.configuration').complete(kind, prefix)
    end,
    desc = ('Choose the %s of this file; with !, return to the default'):format(kind),
  })
end

vim.api.nvim_create_user_command('HlslConfig', function()
  require('hlsl_ls.configuration').show()
end, { desc = 'List the flags in force, and where each came from' })

local group = vim.api.nvim_create_augroup('hlsl_ls', {})

-- Neovim watches no files on Linux, so tell the server at least of the configuration that is saved here.
vim.api.nvim_create_autocmd('BufWritePost', {
  group = group,
  pattern = { 'shadertoolsconfig.json', 'compile_commands.json', 'compile_flags.txt', '*.vcxproj', '*.cfg', '*.h' },
  callback = function(event)
    for _, client in ipairs(vim.lsp.get_clients({ name = 'hlsl_ls' })) do
      local change = { uri = vim.uri_from_bufnr(event.buf), type = vim.lsp.protocol.FileChangeType.Changed }
      client:notify('workspace/didChangeWatchedFiles', { changes = { change } })
    end
  end,
})

vim.api.nvim_create_autocmd('LspDetach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'hlsl_ls' then
      require('hlsl_ls.inactive').clear(event.buf)
      vim.b[event.buf].hlsl_ls_status = nil
    end
  end,
})
