-- Prints the word that has an error, applies its quick fix, renames the first `def`, and saves.
local function wait_for(condition)
  assert(vim.wait(60000, condition), "the server has not answered")
end

wait_for(function() return #vim.diagnostic.get(0) == 1 end)
local error = vim.diagnostic.get(0)[1]
io.stdout:write(vim.fn.getline(error.lnum + 1):sub(error.col + 1, error.end_col))

vim.api.nvim_win_set_cursor(0, { error.lnum + 1, error.col })
vim.ui.select = function(actions, _, choose) choose(actions[1]) end
vim.lsp.buf.code_action()
wait_for(function() return #vim.diagnostic.get(0) == 0 end)

vim.api.nvim_win_set_cursor(0, { 1, 4 })
vim.lsp.buf.rename("stone")
wait_for(function() return vim.fn.getline(1):find("stone") ~= nil end)
vim.cmd("wq")
