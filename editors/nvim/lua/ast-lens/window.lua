-- The one window that shows a conversation.
local M = {}

local KEYS = { f = "AskCodeFollowUp", r = "AskCodeReplace", a = "AskCodeAccept", q = "AskCodeClose" }
local buffer

local function exists()
  return buffer ~= nil and vim.api.nvim_buf_is_loaded(buffer)
end

local function set_lines(first, lines)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, first, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

function M.is_current()
  return buffer == vim.api.nvim_get_current_buf()
end

--- Opens it with only `title` in it. `on_close` runs when the user closes it, in whatever way.
function M.open(title, on_close)
  if not exists() then
    buffer = vim.api.nvim_create_buf(false, true)
    vim.bo[buffer].bufhidden = "wipe"
    vim.bo[buffer].modeline = false
    vim.api.nvim_buf_set_name(buffer, "ast-lens://ask")
    vim.api.nvim_create_autocmd("BufUnload", { buffer = buffer, callback = on_close })
    for key, name in pairs(KEYS) do
      vim.keymap.set("n", key, "<Plug>(" .. name .. ")", { buffer = buffer, nowait = true })
    end
    vim.bo[buffer].filetype = "markdown"
  end
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    vim.cmd("botright sbuffer " .. buffer)
  else
    vim.api.nvim_set_current_win(window)
  end
  set_lines(0, vim.split(title, "\n"))
end

--- Adds a paragraph, and moves the cursor to its start.
function M.append(text)
  if not exists() or vim.trim(text) == "" then
    return
  end
  local count = vim.api.nvim_buf_line_count(buffer)
  set_lines(count, vim.split("\n" .. text:gsub("\n+$", ""), "\r?\n"))
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_set_cursor(window, { count + 2, 0 })
  end
end

function M.close()
  if exists() then
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
end

return M
