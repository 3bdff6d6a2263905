-- Mends a typing mistake, renames and formats, and prints the diagnostic and the result.

-- Debian 12 has Neovim 0.7, from before `vim.lsp.start`.
if not vim.lsp.start then
  vim.cmd("autocmd BufRead *.eso setfiletype eso")
  vim.lsp.start = function(config) vim.lsp.buf_attach_client(0, vim.lsp.start_client(config)) end
end
dofile("init.lua")
vim.cmd("edit typo.eso")

local function await(condition) assert(vim.wait(60000, condition, 20)) end
local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") end

await(function() return #vim.diagnostic.get(0) > 0 end)
io.write(vim.diagnostic.get(0)[1].message:match("[^\n]*"), "\n")
vim.cmd("silent s/totl/total/")
await(function() return #vim.diagnostic.get(0) == 0 end)
vim.fn.search("total")
vim.lsp.buf.rename("sum")
await(function() return text():find("sum") ~= nil end)
local format = vim.lsp.buf.format or vim.lsp.buf.formatting
format()
await(function() return text():find("\n") ~= nil end)
if vim.lsp.inlay_hint then await(function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end) end
io.write(text(), "\n")
