---Reaches the server on behalf of a buffer.
local task = require('trailblaze.task')

local M = {}

---@class trailblaze.File
---@field client vim.lsp.Client
---@field buf integer
---@field uri string

---Why the server cannot start, if it cannot.
function M.setup_problem()
  if not vim.lsp.is_enabled('trailblaze') then
    return "not enabled; call vim.lsp.enable('trailblaze')"
  end
  local cmd = vim.lsp.config.trailblaze.cmd
  if type(cmd) == 'table' and vim.fn.executable(cmd[1]) == 0 then
    return ('cannot find `%s`; see :help trailblaze-install'):format(cmd[1])
  end
end

function M.clients(buf)
  return vim.lsp.get_clients({ name = 'trailblaze', bufnr = buf })
end

---@return trailblaze.File
function M.file(buf)
  buf = buf or vim.api.nvim_get_current_buf()
  local function is_attached()
    return M.clients(buf)[1] ~= nil
  end
  if not is_attached() then
    local problem = M.setup_problem()
    if problem or not require('trailblaze.files').is_trailblaze(buf) then
      task.abort(problem or 'this buffer is not a trail or a file of a trailmap')
    elseif not vim.wait(5000, is_attached) then
      task.abort('the server is not running; see :checkhealth trailblaze')
    end
  end
  return { client = M.clients(buf)[1], buf = buf, uri = vim.uri_from_bufnr(buf) }
end

---The file's `uri`, and the `position` of the current window's cursor.
function M.cursor(file)
  local params = vim.lsp.util.make_position_params(0, file.client.offset_encoding)
  return { uri = file.uri, position = params.position }
end

---JSON's null arrives as `vim.NIL`, which counts as true.
function M.without_nulls(value)
  return value and vim.json.decode(vim.json.encode(value), { luanil = { object = true } })
end

---Waits for the result of `trailblaze.NAME`. A refusal ends the task.
function M.execute(client, name, argument)
  local params = { command = 'trailblaze.' .. name, arguments = { argument } }
  local problem, result = task.await(function(done)
    -- At the debug level Neovim writes each request to disk, and a run's may hold secrets.
    local level = vim.lsp.log.get_level()
    vim.lsp.log.set_level(math.max(level, vim.log.levels.INFO))
    local is_sent = client:request('workspace/executeCommand', params, done)
    vim.lsp.log.set_level(level)
    if not is_sent then
      done({ message = 'the server has stopped' })
    end
  end)
  if problem then
    task.abort(problem.message)
  end
  return M.without_nulls(result)
end

return M
