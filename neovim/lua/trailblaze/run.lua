---Starts, stops and resets runs.
local inputs = require('trailblaze.inputs')
local marks = require('trailblaze.marks')
local server = require('trailblaze.server')
local sessions = require('trailblaze.sessions')
local task = require('trailblaze.task')

local M = {}

local AUTOMATIC = 'auto'

---@type table<string, trailblaze.Run>
local runs = {}
local last_id = 0
-- By URI.
local devices = {}
-- Nil until it is toggled.
local headed = nil

local function is_headed()
  return vim.F.if_nil(headed, require('trailblaze.settings').get('headed'))
end

local function describe(file)
  return server.execute(file.client, 'describe', { uri = file.uri }) or {}
end

local function start(run, ...)
  last_id = last_id + 1
  local id, file = tostring(last_id), run.file
  local common = { id = id, quiet = true, headed = is_headed(), device = devices[file.uri] }
  runs[id], run.marker = run, marks.marker(file.buf)
  server.execute(file.client, run.command, vim.tbl_extend('force', common, ...))
  runs[id] = nil
end

---The memory keys that the steps of this run read.
local function keys_read(trail, command, place)
  local around = vim.iter(trail.steps):rfind(function(step)
    return place.position and step.range.start.line <= place.position.line
  end)
  local at = place.step or around and around.step or -1
  local first = (command == 'runTrail' or command == 'runToStep') and 0 or at
  local last = (command == 'runTrail' or command == 'runFromStep') and math.huge or at
  return vim.tbl_filter(function(entry)
    return vim.iter(entry.steps):any(function(number)
      return first <= number and number <= last
    end)
  end, trail.memory)
end

---Runs part or all of a trail. `place` is the command's own argument.
function M.trail(file, command, place)
  local trail = describe(file)
  if trail.kind ~= 'trail' then
    task.abort('this buffer is not a trail; `:Trailblaze tool` runs a tool')
  end
  local args = inputs.trail_args(file.uri, trail.args)
  start(
    { file = file, command = command },
    place,
    { args = args },
    inputs.memory(file.uri, keys_read(trail, command, place))
  )
end

local function named(tools, name)
  return vim.iter(tools):find(function(tool)
    return tool.name == name
  end)
end

local function tool_at(tools, line)
  return vim.iter(tools):rfind(function(tool)
    return tool.range.start.line <= line
  end) or tools[1]
end

---Runs a tool in the file's session: the named one, or else the script's own at that line.
function M.tool(file, name, line)
  local own = describe(file).tools or {}
  local tool
  if name then
    tool = named(own, name)
      or named(require('trailblaze.toolbox').fetch(file).tools, name)
      or task.abort(('there is no tool `%s` here; `:Trailblaze toolbox` lists them'):format(name))
  else
    tool = tool_at(own, line)
      or task.abort('this buffer declares no tool; name one, or see `:Trailblaze toolbox`')
  end
  local request = { uri = file.uri, name = tool.name, args = inputs.tool_args(file.uri, tool) }
  start({ file = file, command = 'runTool', range = tool.range }, request)
end

function M.stop()
  local is_running = false
  for _, client in ipairs(server.clients()) do
    for _, session in ipairs(sessions.all(client)) do
      is_running = is_running or session.running
    end
    server.execute(client, 'stop', vim.empty_dict())
  end
  if not is_running then
    task.say('Nothing is running.')
  end
end

function M.reset(file)
  inputs.forget(file.uri)
  server.execute(file.client, 'resetSession', { uri = file.uri })
  marks.clear(file.buf)
  require('trailblaze.quickfix').set(file.buf, nil)
  task.say('The next run starts a new session.')
end

function M.devices(file)
  return vim.list_extend(describe(file).devices or {}, { AUTOMATIC })
end

function M.choose_device(file, device)
  local prompt = ('Run on (now %s):'):format(devices[file.uri] or AUTOMATIC)
  device = device or task.select(M.devices(file), prompt)
  devices[file.uri] = device ~= AUTOMATIC and device or nil
  task.say(('This file runs on %s.'):format(devices[file.uri] or 'the device that it records'))
end

function M.toggle_headed()
  headed = not is_headed()
  task.say(
    ('The next run starts a new session, with the browser %s.'):format(
      headed and 'shown' or 'hidden'
    )
  )
end

---For a code lens or a code action.
function M.on_command(command, context)
  task.start(function()
    local file, name = server.file(context.bufnr), command.command:match('%.(.*)')
    -- An action that shows the browser must not be undone by the next run.
    headed = command.arguments[1].headed or headed
    if name == 'runTool' then
      M.tool(file, command.arguments[1].name)
    else
      M.trail(file, name, command.arguments[1])
    end
  end)
end

function M.on_reset(_, context)
  task.start(function()
    M.reset(server.file(context.bufnr))
  end)
end

function M.on_event(_, event)
  if runs[event.id] then
    require('trailblaze.results').show(runs[event.id], server.without_nulls(event))
  end
end

return M
