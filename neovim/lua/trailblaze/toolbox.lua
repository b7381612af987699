---The tools of a file's trailmap, as a buffer.
local panel = require('trailblaze.panel')
local server = require('trailblaze.server')
local task = require('trailblaze.task')

local M = {}

local SECTIONS = {
  { origin = 'scripted', title = 'Scripted tools' },
  { origin = 'exported', title = 'Exported by dependencies' },
  { origin = 'framework', title = 'Framework tools' },
}

function M.fetch(file)
  return server.execute(file.client, 'toolbox', { uri = file.uri })
    or task.abort('this file has no trailmap')
end

---The lines, and the tool of each line that has one.
local function layout(toolbox)
  local lines = {
    ('Toolbox of %s    <CR> source   r run   K details   / search   q close'):format(
      toolbox.trailmap
    ),
  }
  local tools, width = {}, 0
  for _, tool in ipairs(toolbox.tools) do
    width = math.max(width, #tool.name)
  end
  for _, section in ipairs(SECTIONS) do
    local heading = { '', section.title }
    for _, tool in ipairs(toolbox.tools) do
      if tool.origin == section.origin then
        vim.list_extend(lines, heading)
        heading = {}
        local summary = vim.trim(tool.description or ''):gsub('\n\n.*', ''):gsub('%s+', ' ')
        table.insert(lines, '  ' .. tool.name .. (' '):rep(width - #tool.name + 2) .. summary)
        tools[#lines] = tool
      end
    end
  end
  return lines, tools
end

local function show_details(tool)
  local lines = { tool.name .. ': ' .. tool.signature, '', vim.trim(tool.description or '') }
  for _, arg in ipairs(tool.args) do
    if (arg.description or '') ~= '' then
      vim.list_extend(lines, { '', ('%s: %s'):format(arg.name, arg.description) })
    end
  end
  local text = vim.split(table.concat(lines, '\n'), '\n')
  vim.lsp.util.open_floating_preview(
    text,
    '',
    { focus_id = 'trailblaze', max_width = 80, border = 'rounded' }
  )
end

function M.show()
  local file, origin = server.file(), vim.api.nvim_get_current_win()
  local lines, tools = layout(M.fetch(file))
  local buf = panel.buffer('toolbox')
  panel.set_lines(buf, 0, -1, lines)
  panel.show(buf).wrap = false
  vim.api.nvim_win_set_cursor(0, { math.min(4, #lines), 2 })

  local function map(key, description, act)
    vim.keymap.set('n', key, function()
      local tool = tools[vim.fn.line('.')]
      if tool then
        task.start(act, tool)
      end
    end, { buffer = buf, nowait = true, desc = description })
  end
  map('K', 'Show the details', show_details)
  map('r', 'Run the tool', function(tool)
    vim.cmd.fclose()
    require('trailblaze.run').tool(server.file(file.buf), tool.name)
  end)
  map('<CR>', 'Go to the source', function(tool)
    if not tool.location then
      return task.say(tool.name .. ' has no source in this workspace.')
    end
    vim.fn.win_gotoid(origin)
    vim.lsp.util.show_document(tool.location, file.client.offset_encoding)
  end)
end

return M
