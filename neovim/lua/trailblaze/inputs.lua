---Asks for what a run needs. Answers stay in this process's memory, until the file is reset.
local task = require('trailblaze.task')

local M = {}

-- By URI: `{args, memory, tools}`, each by name.
local answers = vim.defaulttable(function()
  return { args = {}, memory = {}, tools = {} }
end)

---Escape ends the task.
local function ask(label, is_secret, default)
  vim.cmd.redraw()
  return task.await(function(done)
    if is_secret then
      local options = { prompt = label .. ': ', cancelreturn = vim.NIL }
      local is_answered, text = pcall(vim.fn.inputsecret, options)
      done(is_answered and text ~= vim.NIL and text or nil)
    else
      vim.ui.input({ prompt = label .. ': ', default = default }, done)
    end
  end) or task.abort()
end

local function label_of(arg)
  return ('%s (%s%s)'):format(arg.name, arg.type, arg.required and '' or ', optional')
end

---`memory` and `secrets` for the keys that nothing else stores. An empty answer stores none.
function M.memory(uri, keys)
  local known, options = answers[uri].memory, { memory = {}, secrets = {} }
  for _, entry in ipairs(keys) do
    local key = entry.key
    if not entry.source then
      local label = (entry.secret and 'Secret %s' or 'Memory %s'):format(key)
      known[key] = known[key] or ask(label .. ' (empty to leave unset)', entry.secret)
      options[entry.secret and 'secrets' or 'memory'][key] = known[key] ~= '' and known[key] or nil
    end
  end
  return options
end

---The args that have no default.
function M.trail_args(uri, declared)
  local known, args = answers[uri].args, {}
  for _, arg in ipairs(declared) do
    if arg.required then
      known[arg.name] = known[arg.name] or ask('Trail arg ' .. label_of(arg), arg.secret)
      args[arg.name] = known[arg.name]
    end
  end
  return args
end

---What is not JSON stays text, and the server says if the tool cannot take that.
local function value_of(text, type_text)
  local is_json, value = pcall(vim.json.decode, text)
  if is_json and not type_text:match('^string') and not type_text:match('^"') then
    return value
  end
  return text
end

---Asks on every run, offering the last answers. An empty one leaves an optional argument out.
function M.tool_args(uri, tool)
  local last, args = answers[uri].tools[tool.name] or {}, {}
  answers[uri].tools[tool.name] = last
  for _, arg in ipairs(tool.args) do
    local text = ask(label_of(arg), arg.secret, last[arg.name])
    last[arg.name] = not arg.secret and text or nil
    if arg.required or text ~= '' then
      args[arg.name] = value_of(text, arg.type)
    end
  end
  return args
end

function M.forget(uri)
  answers[uri] = nil
end

return M
