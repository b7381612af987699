---The server's log of calls, as a buffer.
local panel = require('trailblaze.panel')

local M = {}

local MAX_LINES = 10000

function M.on_message(_, params)
  local buf = panel.buffer('log')
  local count = vim.api.nvim_buf_line_count(buf)
  local following = vim.tbl_filter(function(win)
    return vim.api.nvim_win_get_cursor(win)[1] == count
  end, vim.fn.win_findbuf(buf))
  panel.set_lines(buf, vim.b[buf].has_text and count or 0, -1, vim.split(params.message, '\n'))
  vim.b[buf].has_text = true
  panel.set_lines(buf, 0, math.max(vim.api.nvim_buf_line_count(buf) - MAX_LINES, 0), {})
  for _, win in ipairs(following) do
    vim.api.nvim_win_set_cursor(win, { vim.api.nvim_buf_line_count(buf), 0 })
  end
end

function M.show()
  local buf = panel.buffer('log')
  if not vim.b[buf].has_text then
    panel.set_lines(buf, 0, -1, { 'Nothing has run yet.' })
  end
  local options = panel.show(buf)
  options.wrap, options.linebreak, options.breakindent = true, true, true
  vim.cmd('normal! G')
end

return M
