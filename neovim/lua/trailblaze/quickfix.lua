---One quickfix list, which holds each file's last failure.
local M = {}

local list_id = 0

local function our_list()
  local list = list_id > 0 and vim.fn.getqflist({ id = list_id, items = true, nr = 0 })
  return list and list.id > 0 and list or nil
end

local function items_of(buf, failure)
  local lines = vim.split(failure.message, '\n', { trimempty = true })
  table.insert(lines, failure.screenshot and 'screenshot: ' .. failure.screenshot)
  local items = vim.tbl_map(function(line)
    return { text = line, user_data = buf }
  end, lines)
  items[1] = {
    bufnr = buf,
    lnum = failure.row + 1,
    col = failure.column + 1,
    type = failure.status == 'failed' and 'E' or 'W',
    text = lines[1],
    user_data = buf,
  }
  return items
end

---Replaces the buffer's entry. The window opens for a failure, and closes with the last one.
---@param failure? {status: string, message: string, screenshot?: string, row: integer, column: integer}
function M.set(buf, failure)
  local list = our_list()
  if not (list or failure) then
    return
  end
  local others = vim.tbl_filter(function(item)
    return item.user_data ~= buf
  end, list and list.items or {})
  local items = vim.list_extend(failure and items_of(buf, failure) or {}, others)
  if list then
    vim.fn.setqflist({}, 'r', { id = list_id, items = items })
  else
    vim.fn.setqflist({}, ' ', { nr = '$', title = 'Trailblaze', items = items })
    list_id = vim.fn.getqflist({ id = 0 }).id
  end
  if vim.fn.getcmdwintype() ~= '' then
    return
  elseif failure then
    local win = vim.api.nvim_get_current_win()
    vim.cmd(('silent %dchistory | botright copen 6'):format(our_list().nr))
    vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
    vim.api.nvim_set_current_win(win)
  elseif #items == 0 and vim.fn.getqflist({ id = 0 }).id == list_id then
    vim.cmd.cclose()
  end
end

return M
