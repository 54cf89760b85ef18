if vim.g.loaded_ast_lens then
  return
end
vim.g.loaded_ast_lens = true

for name, replaces in pairs({ AskCode = false, AskCodeReplace = true }) do
  vim.api.nvim_create_user_command(name, function(command)
    local lines = command.range > 0 and (command.line1 .. "-" .. command.line2) or nil
    require("ast-lens").ask(command.args, lines, replaces)
  end, { nargs = "*", range = true, desc = "ast-lens ask" .. (replaces and " --replace" or "") })
  vim.keymap.set({ "n", "x" }, "<Plug>(" .. name .. ")", ":" .. name .. "<CR>", { silent = true })
end

for name, action in pairs({ AskCodeFollowUp = "follow_up", AskCodeAccept = "accept", AskCodeClose = "close" }) do
  vim.api.nvim_create_user_command(name, function(command)
    require("ast-lens")[action](command.args)
  end, { nargs = action == "follow_up" and "*" or 0, desc = "ast-lens: " .. action:gsub("_", " ") })
  vim.keymap.set("n", "<Plug>(" .. name .. ")", "<Cmd>" .. name .. "<CR>")
end
