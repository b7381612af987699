if vim.g.loaded_trailblaze then
  return
end
vim.g.loaded_trailblaze = true

vim.api.nvim_create_user_command('Trailblaze', function(call)
  require('trailblaze.command').execute(call.fargs)
end, {
  desc = 'Run Trailblaze steps and tools',
  nargs = '*',
  bar = true,
  complete = function(_, line, column)
    return require('trailblaze.command').complete(line:sub(1, column))
  end,
})

local group = vim.api.nvim_create_augroup('trailblaze', {})

-- Not `on_attach`, which would replace the user's own.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'trailblaze' then
      require('trailblaze.buffer').attach(client, event.buf)
    end
  end,
})

-- Neovim says nothing when a server is not installed.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = require('trailblaze.files').FILETYPES,
  callback = function(event)
    if
      vim.lsp.is_enabled('trailblaze') and require('trailblaze.files').is_trailblaze(event.buf)
    then
      local problem = require('trailblaze.server').setup_problem()
      if problem then
        vim.schedule_wrap(vim.notify_once)('Trailblaze: ' .. problem, vim.log.levels.WARN)
      end
    end
  end,
})

for name, target in pairs({
  Running = 'DiagnosticInfo',
  Passed = 'DiagnosticOk',
  Failed = 'DiagnosticError',
  Unsupported = 'DiagnosticWarn',
  Muted = 'Comment',
}) do
  vim.api.nvim_set_hl(0, 'Trailblaze' .. name, { link = target, default = true })
end
