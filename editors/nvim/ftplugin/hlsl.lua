vim.bo.commentstring = '// %s'
vim.bo.cindent = true
vim.b.undo_ftplugin = 'setlocal commentstring< cindent<'

if vim.g.hlsl_ls_treesitter ~= false then
  require('hlsl_ls.treesitter').start(vim.api.nvim_get_current_buf())
end
