---Applies a rename, asking once about its mentions in prose.
---
---Neovim would ask for each file, and on "No" drop that file's calls along with its prose.
local task = require('trailblaze.task')

local M = {}

local function is_mention(edit)
  return edit.annotationId ~= nil
end

local function wants_mentions(changes)
  local names, count = {}, 0
  for _, change in ipairs(changes) do
    local mentions = #vim.tbl_filter(is_mention, change.edits or {})
    if mentions > 0 then
      count = count + mentions
      table.insert(names, vim.fn.fnamemodify(vim.uri_to_fname(change.textDocument.uri), ':~:.'))
    end
  end
  local question = ('%s\nAlso rename %s in the prose and comments of %s?'):format(
    table.concat(names, '\n'),
    count == 1 and 'the mention' or count .. ' mentions',
    #names == 1 and 'this file' or 'these files'
  )
  local answer = count > 0 and vim.fn.confirm(question, '&Yes\n&No\n&Cancel')
  if answer == 0 or answer == 3 then
    task.abort()
  end
  return answer == 1
end

local function apply(changes, encoding)
  local with_mentions = wants_mentions(changes)
  local kept = {}
  for _, change in ipairs(changes) do
    change.edits = change.edits
      and vim
        .iter(change.edits)
        :map(function(edit)
          if with_mentions or not is_mention(edit) then
            return { range = edit.range, newText = edit.newText }
          end
        end)
        :totable()
    if not change.edits or #change.edits > 0 then
      table.insert(kept, change)
    end
  end
  -- Moving a file prints several lines, which would end in a hit-enter prompt.
  vim._with({ silent = true }, function()
    vim.lsp.util.apply_workspace_edit({ documentChanges = kept }, encoding)
  end)
  task.say('Renamed. :wall saves the changed files.')
end

function M.on_result(problem, edit, context)
  task.start(function()
    if not edit then
      task.abort(problem and problem.message or 'there is nothing to rename here')
    end
    apply(edit.documentChanges, vim.lsp.get_client_by_id(context.client_id).offset_encoding)
  end)
end

return M
