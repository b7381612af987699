---A read-only buffer of ours, which never touches the disk.
local M = {}

local buffers = {}

function M.buffer(name)
  if not (buffers[name] and vim.api.nvim_buf_is_loaded(buffers[name])) then
    if buffers[name] and vim.api.nvim_buf_is_valid(buffers[name]) then
      vim.api.nvim_buf_delete(buffers[name], {})
    end
    local buf = vim.api.nvim_create_buf(false, true)
    buffers[name] = buf
    vim.api.nvim_buf_set_name(buf, 'trailblaze://' .. name)
    vim.bo[buf].modifiable = false
    vim.bo[buf].undolevels = -1
    vim.keymap.set('n', 'q', '<C-w>c', { buffer = buf, nowait = true, desc = 'Close' })
    vim.bo[buf].filetype = 'trailblaze-' .. name
  end
  return buffers[name]
end

function M.set_lines(buf, first, last, lines)
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, first, last, false, lines)
  vim.bo[buf].modifiable = false
end

---Goes to the buffer's window, which is opened at the bottom if there is none.
function M.show(buf)
  local win = vim.fn.bufwinid(buf)
  if win == -1 then
    local height = math.max(math.floor(vim.o.lines * 0.4), 1)
    win = vim.api.nvim_open_win(buf, true, { split = 'below', win = -1, height = height })
  end
  vim.api.nvim_set_current_win(win)
  local options = vim.wo[win][0]
  options.number, options.relativenumber, options.spell = false, false, false
  return options
end

return M
