-- A plugin manager sources `plugin/` only at the top of a repository, and ours is a subfolder.
vim.cmd.runtime('plugin/trailblaze.lua')

local files = require('trailblaze.files')

---Loads a module's function when it is first called.
local function deferred(module, name)
  return function(...)
    return require('trailblaze.' .. module)[name](...)
  end
end

-- Code lenses and code actions ask for missing inputs, as `:Trailblaze` does.
local commands = {}
for _, name in ipairs({ 'Step', 'Call', 'ToStep', 'FromStep', 'Trail', 'Tool' }) do
  commands['trailblaze.run' .. name] = deferred('run', 'on_command')
end
commands['trailblaze.resetSession'] = deferred('run', 'on_reset')

---@type vim.lsp.Config
return {
  cmd = { 'trailblaze-lsp' },
  filetypes = files.FILETYPES,
  root_dir = function(buf, on_dir)
    if files.is_trailblaze(buf) then
      -- The server needs no root: it finds each file's workspace itself.
      on_dir(vim.fs.root(buf, '.git'))
    end
  end,
  before_init = deferred('settings', 'before_init'),
  commands = commands,
  handlers = {
    ['textDocument/rename'] = deferred('rename', 'on_result'),
    ['trailblaze/run'] = deferred('run', 'on_event'),
    ['trailblaze/sessions'] = deferred('sessions', 'on_change'),
    ['window/logMessage'] = deferred('log', 'on_message'),
  },
}
