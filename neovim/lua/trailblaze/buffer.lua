---What an attached buffer does by itself.
local settings = require('trailblaze.settings')

local M = {}

local FIX_MILLISECONDS = 2000

local function apply_safe_fixes(client, buf)
  local top = { line = 0, character = 0 }
  local response = client:request_sync('textDocument/codeAction', {
    textDocument = { uri = vim.uri_from_bufnr(buf) },
    range = { start = top, ['end'] = top },
    context = { diagnostics = {}, only = { 'source.fixAll.trailblaze' } },
  }, FIX_MILLISECONDS, buf)
  if not response or response.err then
    vim.notify('Trailblaze: saved without fixes; the server gave none in time', vim.log.levels.WARN)
    return
  end
  for _, action in ipairs(response.result or {}) do
    vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
  end
end

function M.attach(client, buf)
  local group = vim.api.nvim_create_augroup('trailblaze.' .. buf, {})
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, {
      group = group,
      buffer = buf,
      callback = function()
        if client.attached_buffers[buf] and not client:is_stopped() then
          callback()
        end
      end,
    })
  end
  on('BufWritePre', function()
    if settings.get('fix_on_save') then
      apply_safe_fixes(client, buf)
    end
  end)
  on({ 'CursorMoved', 'CursorMovedI' }, require('trailblaze.screen').follow_cursor)
  -- A server that dies leaves its run without an end.
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    buffer = buf,
    callback = function(event)
      if event.data.client_id == client.id then
        require('trailblaze.marks').clear(buf)
      end
    end,
  })
  if settings.get('code_lens') then
    vim.lsp.codelens.enable(true, { bufnr = buf })
  end
end

return M
