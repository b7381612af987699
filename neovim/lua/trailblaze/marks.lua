---Signs and durations beside the steps and calls of a run.
local M = {}

local api = vim.api
local MARKS = api.nvim_create_namespace('trailblaze.marks')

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

function M.clear(buf)
  api.nvim_buf_clear_namespace(buf, MARKS, 0, -1)
end

---Marks one run. Its ranges are in the text as it started, and the author may go on editing.
---@class trailblaze.Marker
---@field buf integer
---@field anchors integer The namespace that follows each line.
local Marker = {}

---@return trailblaze.Marker
function M.marker(buf)
  local anchors = api.nvim_create_namespace('')
  for row = 0, api.nvim_buf_line_count(buf) - 1 do
    api.nvim_buf_set_extmark(buf, anchors, row, 0, whole_line(buf, row, { id = row + 1 }))
  end
  return setmetatable({ buf = buf, anchors = anchors }, { __index = Marker })
end

function Marker:release()
  api.nvim_buf_clear_namespace(self.buf, self.anchors, 0, -1)
end

---Where a line of the text that was run is now, unless it is gone.
function Marker:row_now(line)
  local row, _, details =
    unpack(api.nvim_buf_get_extmark_by_id(self.buf, self.anchors, line + 1, { details = true }))
  return details and not details.invalid and row or nil
end

function Marker:clear(range)
  for line = range.start.line, range['end'].line do
    local row = self:row_now(line)
    if row then
      api.nvim_buf_clear_namespace(self.buf, MARKS, row, row + 1)
    end
  end
end

function Marker:set(range, status, milliseconds)
  local buf, row, look = self.buf, self:row_now(range.start.line), LOOKS[status]
  if not row then
    return
  end
  local text = look.word
  if milliseconds and (milliseconds > 0 or not text) then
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
