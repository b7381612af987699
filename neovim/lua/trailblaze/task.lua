---Lets a command wait for the server or the user in straight-line code.
local M = {}

---Shows one line that fits, since a longer message stops the editor at a hit-enter prompt.
function M.say(text, level)
  local line = text:match('[^\n]*')
  while vim.fn.strdisplaywidth(line) > vim.v.echospace do
    local kept = math.min(vim.fn.strchars(line) - 2, vim.v.echospace - 1)
    line = vim.fn.strcharpart(line, 0, kept) .. '…'
  end
  vim.cmd.redraw()
  vim.notify(line, level)
end

---Ends the task, and shows the reason if there is one.
function M.abort(reason)
  error({ reason = reason })
end

function M.start(work, ...)
  coroutine.wrap(xpcall)(work, function(problem)
    local reason = type(problem) == 'string' and debug.traceback(problem) or problem.reason
    if reason then
      vim.schedule_wrap(vim.notify)('Trailblaze: ' .. reason, vim.log.levels.ERROR)
    end
  end, ...)
end

---Calls `begin(done)`, and returns what `done` is called with.
function M.await(begin)
  local task = coroutine.running()
  -- Scheduled, because the built-in prompts answer before they return.
  begin(vim.schedule_wrap(function(...)
    coroutine.resume(task, ...)
  end))
  return coroutine.yield()
end

---The item that the user picks. Dismissing the list ends the task.
function M.select(items, prompt, format_item)
  local item = M.await(function(done)
    vim.ui.select(items, { prompt = prompt, format_item = format_item }, done)
  end)
  -- Any message below the built-in list would end in a hit-enter prompt.
  vim.cmd.redraw()
  return item or M.abort()
end

return M
