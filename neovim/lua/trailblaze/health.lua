---`:checkhealth trailblaze`.
local server = require('trailblaze.server')

local M = {}

local health = vim.health

local function check_program(cmd)
  local result = vim.system(vim.list_extend(vim.list_slice(cmd), { '--version' })):wait(10000)
  if result.code == 0 then
    health.ok(('%s, at %s'):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
  else
    health.error(
      ('`%s --version` exits with %d'):format(table.concat(cmd, ' '), result.code),
      result.stderr
    )
  end
end

local function list_servers()
  health.start('Servers')
  for _, client in ipairs(server.clients()) do
    local buffers = vim.tbl_count(client.attached_buffers)
    health.ok(('Running as client %d; buffers attached: %d'):format(client.id, buffers))
    for _, session in ipairs(require('trailblaze.sessions').all(client)) do
      local path = vim.fn.fnamemodify(vim.uri_to_fname(session.uri), ':~:.')
      health.info(('Session of %s, on %s'):format(path, session.device or 'no device yet'))
    end
  end
  if #server.clients() == 0 then
    health.info('None is running. One starts for a trail, or for a file of a trailmap.')
  end
  health.info("The server's own errors go to " .. vim.lsp.log.get_filename())
end

function M.check()
  health.start('Set-up')
  if vim.fn.has('nvim-0.12') == 0 then
    return health.error('Neovim 0.12 or newer is needed')
  end
  local problem, cmd = server.setup_problem(), vim.lsp.config.trailblaze.cmd
  if problem then
    health.error(problem)
  elseif type(cmd) == 'table' then
    check_program(cmd)
  end
  vim.iter(require('trailblaze.settings').problems()):each(health.warn)
  list_servers()
end

return M
