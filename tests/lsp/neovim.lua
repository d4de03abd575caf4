-- Run by nvim in a recorded copy of examples/mcp, after the manual's lines of set-up.
vim.lsp.config('clangd', {
  cmd = { 'clangd', '--background-index=0', '--compile-commands-dir=preprocessed/default/editors/mcp/gmcp_l9_4k' },
  filetypes = { 'c' },
})
vim.lsp.enable('clangd')
vim.cmd.edit('mcp/dma.c')

local function await(what, look)
  assert(vim.wait(60000, look, 20), 'no ' .. what)
end

local function dims(wanted)
  await('dimming of ' .. wanted, function()
    local ranges = {}
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
      if mark[4].hl_group == 'DiagnosticUnnecessary' then
        table.insert(ranges, (mark[2] + 1) .. '-' .. (mark[4].end_row + 1))
      end
    end
    return table.concat(ranges, ' ') == wanted
  end)
end

local function act(line, title)
  vim.api.nvim_win_set_cursor(0, { line, 4 })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title) end })
end

await('two servers', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 2 end)
dims('19-20 27-27')
await('hint', function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
    return hint.inlay_hint.label == 'live in 1 of 4 boards: mcp/gmcp_l4_4k'
  end)
end)

-- The question comes through the editor's own menu.
vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item) return item.title == 'mcp/gmcp_l9_4k' end))
end
vim.fn.inputlist = function(items)
  return tonumber(vim.iter(items):find(function(item) return item:find('l9_4k') end):match('%d+'))
end
act(16, 'Choose a board')
dims('19-20 27-27 32-33')

vim.api.nvim_win_set_cursor(0, { 25, 30 })
vim.lsp.buf.hover()
await('hover', function() return vim.b.lsp_floating_preview end)
local hover = table.concat(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.b.lsp_floating_preview), 0, -1, true), '\n')
assert(hover:find('/* expands to */ (gm_u32_t)((bus) >> 32)', 1, true), hover)
assert(hover:find('macro `GM_HIGH_WORD`', 1, true), hover)

vim.api.nvim_buf_set_lines(0, 28, 29, true, { '#if LANAI_GENERATION >= 10' })
dims('19-20 27-27 30-30')

act(30, 'How do I')
await('answer', function() return vim.api.nvim_buf_get_name(0):find('dma.c.how.txt') end)
assert(vim.fn.search('the compiler confirms') > 0)

local running = vim.lsp.get_clients()
for _, client in ipairs(running) do
  client:stop()
end
await('end of the servers', function()
  return vim.iter(running):all(function(client) return not vim.lsp.get_client_by_id(client.id) end)
end)
