---Shows one run's events in the buffer that it started from.
local marks = require('trailblaze.marks')
local quickfix = require('trailblaze.quickfix')
local task = require('trailblaze.task')

local M = {}

---@class trailblaze.Run
---@field file trailblaze.File
---@field command string
---@field marker trailblaze.Marker
---@field range? lsp.Range Of the tool that is run alone.
---@field title? string Known once it starts.

local VERBS =
  { unsupported = 'cannot run here', cancelled = 'was stopped', skipped = 'was skipped' }
local LEVELS = { failed = vim.log.levels.ERROR, unsupported = vim.log.levels.WARN }

local function failure_of(run, result)
  local buf, range = run.file.buf, result.range or run.range
  local row = range and run.marker:row_now(range.start.line)
  local line = row and vim.api.nvim_buf_get_lines(buf, row, row + 1, true)[1]
  local encoding = run.file.client.offset_encoding
  return vim.tbl_extend('error', result, {
    row = row or 0,
    column = line and vim.str_byteindex(line, encoding, range.start.character, false) or 0,
  })
end

local function summary(run, result)
  local text = ('%s %s'):format(run.title or 'The run', VERBS[result.status] or result.status)
  if result.status == 'passed' then
    text = ('%s in %s'):format(text, marks.duration(result.milliseconds))
  end
  local detail = result.result and vim.json.encode(result.result) or result.message
  local is_told = detail ~= '' and result.status ~= 'cancelled' and not LEVELS[result.status]
  return text .. (is_told and ': ' .. detail or '.')
end

local handlers = {}

function handlers.runStarted(run, event)
  run.title = event.title
  if run.command == 'runTrail' or run.command == 'runToStep' then
    marks.clear(run.file.buf)
  end
  if run.range then
    run.marker:set(run.range, 'running')
  end
  task.say(
    ('%s is running%s…'):format(event.title, event.device and ' on ' .. event.device or '')
  )
end

-- One call that passes does not make its step pass.
function handlers.stepStarted(run, event)
  if run.command ~= 'runCall' then
    run.marker:clear(event.range)
    run.marker:set(event.range, 'running')
  end
end

function handlers.stepEnded(run, event)
  if run.command ~= 'runCall' then
    run.marker:set(event.range, event.status, event.milliseconds)
  end
end

function handlers.callStarted(run, event)
  if event.range then
    run.marker:set(event.range, 'running')
  end
end

function handlers.callEnded(run, event)
  if event.range then
    local status = event.isCondition and event.status == 'failed' and 'unmet' or event.status
    run.marker:set(event.range, status, event.milliseconds)
  end
end

function handlers.runEnded(run, event)
  if run.range then
    run.marker:set(run.range, event.status, event.milliseconds)
  end
  if event.status ~= 'cancelled' then
    quickfix.set(run.file.buf, LEVELS[event.status] and failure_of(run, event))
  end
  run.marker:release()
  task.say(summary(run, event), LEVELS[event.status] and vim.log.levels.WARN)
end

---@param run trailblaze.Run
function M.show(run, event)
  if handlers[event.kind] and vim.api.nvim_buf_is_loaded(run.file.buf) then
    handlers[event.kind](run, event)
  end
end

return M
