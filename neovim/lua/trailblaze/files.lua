---Which buffers are worth starting the server for. The server decides what each one is.
local M = {}

M.FILETYPES = { 'yaml', 'typescript', 'javascript' }

local NAMES = { 'trail.yaml', 'blaze.yaml', 'trailblaze.yaml', 'trailblaze-lsp.yaml' }
local IN_CONFIG_FOLDER = { 'trailmaps', 'trailblaze.yaml' }

function M.is_trailblaze(buf)
  local path = vim.api.nvim_buf_get_name(buf)
  local name = vim.fs.basename(path)
  return vim.list_contains(NAMES, name)
    or vim.endswith(name, '.trail.yaml')
    or vim.endswith(name, '.waypoint.yaml')
    or (path ~= '' and vim.fs.root(path, IN_CONFIG_FOLDER) ~= nil)
end

return M
