---The sessions that each server last announced.
local server = require('trailblaze.server')

local M = {}

local by_client = {}

function M.on_change(_, params, context)
  by_client[context.client_id] = server.without_nulls(params).sessions
end

function M.all(client)
  return by_client[client.id] or {}
end

---@param file trailblaze.File
function M.of(file)
  return vim.iter(M.all(file.client)):find(function(session)
    return session.uri == file.uri
  end)
end

return M
