---Signs and durations beside the steps and calls of a run.
local M = {}

local api = vim.api
local MARKS = api.nvim_create_namespace('trailblaze.marks')
local ANCHORS = api.nvim_create_namespace('trailblaze.anchors')

local LOOKS = {
  running = { sign = '▶', group = 'TrailblazeRunning', word = 'running…' },
  passed = { sign = '✓', group = 'TrailblazePassed' },
  failed = { sign = '✗', group = 'TrailblazeFailed', word = 'failed' },
  unsupported = { sign = '!', group = 'TrailblazeUnsupported', word = 'cannot run here' },
  cancelled = { sign = '■', group = 'TrailblazeMuted', word = 'stopped' },
  skipped = { sign = '·', group = 'TrailblazeMuted', word = 'skipped' },
  unmet = { sign = '·', group = 'TrailblazeMuted', word = 'false' },
}

function M.duration(milliseconds)
  return milliseconds < 1000 and milliseconds .. ' ms' or ('%.1f s'):format(milliseconds / 1000)
end

local function whole_line(buf, row, options)
  local length = #api.nvim_buf_get_lines(buf, row, row + 1, true)[1]
  return vim.tbl_extend('error', options, { end_col = length, invalidate = true })
end

---A run's ranges are in the text as it started, and the author may go on editing.
function M.anchor(buf)
  api.nvim_buf_clear_namespace(buf, ANCHORS, 0, -1)
  for row = 0, api.nvim_buf_line_count(buf) - 1 do
    api.nvim_buf_set_extmark(buf, ANCHORS, row, 0, whole_line(buf, row, { id = row + 1 }))
  end
end

---Where a line of the text that was run is now, unless it is gone.
function M.row_now(buf, line)
  local row, _, details =
    unpack(api.nvim_buf_get_extmark_by_id(buf, ANCHORS, line + 1, { details = true }))
  return details and not details.invalid and row or nil
end

---Removes the marks of a range, or all of them.
function M.clear(buf, range)
  if not range then
    return api.nvim_buf_clear_namespace(buf, MARKS, 0, -1)
  end
  for line = range.start.line, range['end'].line do
    local row = M.row_now(buf, line)
    if row then
      api.nvim_buf_clear_namespace(buf, MARKS, row, row + 1)
    end
  end
end

function M.set(buf, range, status, milliseconds)
  local row, look = M.row_now(buf, range.start.line), LOOKS[status]
  if not row then
    return
  end
  local text = look.word
  if milliseconds then
    text = (text and text .. ' after ' or '') .. M.duration(milliseconds)
  end
  api.nvim_buf_clear_namespace(buf, MARKS, row, row + 1)
  local options = {
    sign_text = look.sign,
    sign_hl_group = look.group,
    virt_text = { { ' ' .. text, status == 'passed' and 'TrailblazeMuted' or look.group } },
    hl_mode = 'combine',
  }
  api.nvim_buf_set_extmark(buf, MARKS, row, 0, whole_line(buf, row, options))
end

return M
