---`settings.trailblaze` of the LSP config.
local M = {}

-- The first value of each is its default.
local VALUES = {
  validate = { 'type', 'save' },
  fix_on_save = { false, true },
  code_lens = { true, false },
  headed = { false, true },
}

local function given()
  return vim.tbl_get(vim.lsp.config.trailblaze, 'settings', 'trailblaze') or {}
end

function M.get(name)
  local value = given()[name]
  if vim.list_contains(VALUES[name], value) then
    return value
  end
  return VALUES[name][1]
end

function M.problems()
  local problems = {}
  for name, value in vim.spairs(given()) do
    if not VALUES[name] then
      table.insert(
        problems,
        ('there is no setting `%s`; see :help trailblaze-settings'):format(name)
      )
    elseif M.get(name) ~= value then
      local valid = vim.iter(VALUES[name]):map(vim.inspect):join(' or ')
      table.insert(problems, ('`%s` must be %s, not %s'):format(name, valid, vim.inspect(value)))
    end
  end
  return problems
end

function M.before_init(params)
  for _, problem in ipairs(M.problems()) do
    vim.notify_once('Trailblaze: ' .. problem, vim.log.levels.WARN)
  end
  params.initializationOptions =
    vim.tbl_extend('keep', params.initializationOptions or {}, { validate = M.get('validate') })
end

return M
