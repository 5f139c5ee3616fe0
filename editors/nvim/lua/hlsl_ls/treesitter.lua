-- Highlights with the server's own grammar and queries. The parser is compiled on first use.
local M = {}

-- Not "hlsl": nvim-treesitter has another grammar, with other queries, under that name.
M.language = 'hlsl_ls'

local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, 'S').source:sub(2)))
local repository = vim.fs.normalize(this_file .. '/../../../../..')
local sources = repository .. '/hlsl_ls/syntax/grammar/src'

local is_loaded = false
--- The buffers that wait for the compiler, while it runs.
local waiting = nil
--- Why there is no parser, for :checkhealth.
M.problem = nil

--- Named after the sources' time, so that an update compiles it again.
local function library_path()
  local time = math.max(vim.fn.getftime(sources .. '/parser.c'), vim.fn.getftime(sources .. '/scanner.c'))
  return ('%s/hlsl_ls/parser-%d.so'):format(vim.fn.stdpath('cache'), time)
end

local function load(library)
  assert(vim.treesitter.language.add(M.language, { path = library, symbol_name = 'hlsl' }))
  vim.treesitter.language.register(M.language, 'hlsl')
  for name in vim.fs.dir(repository .. '/queries') do
    if vim.endswith(name, '.scm') then
      local text = table.concat(vim.fn.readfile(repository .. '/queries/' .. name), '\n')
      vim.treesitter.query.set(M.language, name:sub(1, -#'.scm' - 1), text)
    end
  end
  is_loaded = true
end

local function finish(library, problem)
  local buffers = waiting
  waiting = nil
  if not problem then
    local succeeded, message = pcall(load, library)
    problem = not succeeded and message or nil
  end
  M.problem = problem
  for _, buffer in ipairs(buffers) do
    if is_loaded and vim.api.nvim_buf_is_loaded(buffer) then
      vim.treesitter.start(buffer, M.language)
    end
  end
end

local function compile(library)
  local compiler = vim.iter({ vim.env.CC or 'cc', 'gcc', 'clang' }):find(function(name)
    return vim.fn.executable(name) == 1
  end)
  if not compiler then
    return finish(library, 'no C compiler was found')
  elseif vim.fn.isdirectory(sources) == 0 then
    return finish(library, 'the grammar is missing: the plugin must stay inside its repository')
  end
  vim.fn.mkdir(vim.fs.dirname(library), 'p')
  -- Another Neovim must never load a half-written file.
  local partial = ('%s.%d'):format(library, vim.uv.os_getpid())
  local command = { compiler, '-shared', '-fPIC', '-O1', '-I.', 'parser.c', 'scanner.c', '-o', partial }
  vim.system(
    command,
    { cwd = sources },
    vim.schedule_wrap(function(result)
      finish(library, (result.code ~= 0 or not vim.uv.fs_rename(partial, library)) and result.stderr or nil)
    end)
  )
end

function M.is_loaded()
  return is_loaded
end

function M.start(buffer)
  if is_loaded then
    vim.treesitter.start(buffer, M.language)
  elseif waiting then
    table.insert(waiting, buffer)
  elseif not M.problem then
    waiting = { buffer }
    local library = library_path()
    if vim.uv.fs_stat(library) then
      finish(library)
    else
      compile(library)
    end
  end
end

return M
