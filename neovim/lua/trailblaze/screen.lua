---Picks elements from a trail's screen, and outlines the one under the cursor.
local server = require('trailblaze.server')
local sessions = require('trailblaze.sessions')
local task = require('trailblaze.task')

local M = {}

local DEBOUNCE_MILLISECONDS = 150
local timer = assert(vim.uv.new_timer())

---A script or a waypoint borrows a trail's session, which the server chooses.
local function shows_browser(file)
  local own = sessions.of(file)
  return vim.iter(own and own.hasScreen and { own } or sessions.all(file.client)):any(function(each)
    return each.headed and each.hasScreen and not each.running
  end)
end

function M.follow_cursor()
  local file = server.file()
  if not shows_browser(file) then
    return
  end
  local cursor = server.cursor(file)
  timer:start(DEBOUNCE_MILLISECONDS, 0, function()
    vim.schedule_wrap(task.start)(server.execute, file.client, 'highlight', cursor)
  end)
end

---A selector is long, so it is shown only to tell namesakes apart.
local function choose(choices)
  local counts = {}
  for _, choice in ipairs(choices) do
    counts[choice.label] = (counts[choice.label] or 0) + 1
  end
  return task.select(choices, 'Pick an element:', function(choice)
    return counts[choice.label] > 1 and choice.label .. '  ' .. choice.detail or choice.label
  end)
end

function M.pick()
  local file = server.file()
  local request = server.cursor(file)
  if shows_browser(file) then
    task.say('Click an element in the browser.')
  end
  local result = server.execute(file.client, 'pickElement', request)
  if result.status == 'choose' then
    request.choice = choose(result.choices).id
    result = server.execute(file.client, 'pickElement', request)
  end
  if result.status == 'unavailable' then
    task.abort(result.message)
  end
  task.say(result.message)
end

return M
