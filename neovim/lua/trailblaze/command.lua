---`:Trailblaze` and its completion.
local run = require('trailblaze.run')
local server = require('trailblaze.server')
local task = require('trailblaze.task')
local toolbox = require('trailblaze.toolbox')

local M = {}

local COMPLETION_MILLISECONDS = 1000

local function run_at_cursor(command)
  return function()
    local file = server.file()
    run.trail(file, command, server.cursor(file))
  end
end

---`values` lists what may follow a subcommand that takes an argument.
local SUBCOMMANDS = {
  { 'step', 'Run the step under the cursor', run_at_cursor('runStep') },
  { 'call', 'Run the call under the cursor', run_at_cursor('runCall') },
  { 'to', 'Run from the start to this step', run_at_cursor('runToStep') },
  { 'from', 'Run from this step to the end', run_at_cursor('runFromStep') },
  { 'trail', 'Run the whole trail', run_at_cursor('runTrail') },
  {
    'tool',
    'Run the tool under the cursor',
    function(name)
      run.tool(server.file(), name, vim.fn.line('.') - 1)
    end,
    values = function(file)
      return vim.tbl_map(function(tool)
        return tool.name
      end, toolbox.fetch(file).tools)
    end,
  },
  { 'stop', 'Stop every run', run.stop },
  {
    'reset',
    "End this file's session and forget your answers",
    function()
      run.reset(server.file())
    end,
  },
  {
    'device',
    "Choose this file's device",
    function(device)
      run.choose_device(server.file(), device)
    end,
    values = run.devices,
  },
  { 'headed', 'Show or hide the browser', run.toggle_headed },
  { 'pick', 'Insert a selector for an element on the screen', require('trailblaze.screen').pick },
  { 'toolbox', "List this trailmap's tools", toolbox.show },
  { 'log', 'Show the calls of each run', require('trailblaze.log').show },
}

local NAMES = vim.tbl_map(function(subcommand)
  return subcommand[1]
end, SUBCOMMANDS)

local function find(name)
  return SUBCOMMANDS[vim.fn.index(NAMES, name) + 1]
end

local function choose()
  return task.select(SUBCOMMANDS, 'Trailblaze:', function(subcommand)
    return ('%-8s %s'):format(unpack(subcommand))
  end)
end

function M.execute(words)
  task.start(function()
    local subcommand = #words == 0 and choose() or find(words[1])
    if not subcommand then
      task.abort(('there is no `%s`; use one of %s'):format(words[1], table.concat(NAMES, ', ')))
    elseif #words > (subcommand.values and 2 or 1) then
      task.abort(('`%s` takes %s argument'):format(words[1], subcommand.values and 'one' or 'no'))
    end
    subcommand[3](words[2])
  end)
end

local function values_of(subcommand)
  local values
  if subcommand and subcommand.values and server.clients(0)[1] then
    task.start(function()
      values = subcommand.values(server.file())
    end)
    vim.wait(COMPLETION_MILLISECONDS, function()
      return values ~= nil
    end, 5)
  end
  return values or {}
end

---@param line string The command line, up to the cursor.
function M.complete(line)
  local words = vim.split(line:match('Tr%a*%s+([^|]*)$') or '', '%s+')
  local candidates = #words == 1 and NAMES or #words == 2 and values_of(find(words[1])) or {}
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, words[#words])
  end, candidates)
end

return M
