-- Runs `ast-lens ask` and `ast-lens op apply!`, and shows what they say. They decide everything.
local window = require("ast-lens.window")

local M = {}

--- The conversation in the window: its `source` buffer, `cwd`, running `job` and `plan` to accept.
local current

local function complain(message)
  vim.notify("ast-lens: " .. message, vim.log.levels.ERROR)
end

local function is_unsaved(buffer)
  return vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].modified
end

--- A write is left to finish.
local function abandon()
  if current and current.job and not current.writes then
    vim.fn.jobstop(current.job)
  end
  current = nil
end

local function run(chat, args, input, done)
  local command = vim.list_extend({ vim.g.ast_lens_command or "ast-lens" }, args)
  local output = {}
  local function collect(_, lines, stream)
    output[stream] = table.concat(lines, "\n")
  end
  local started, job = pcall(vim.fn.jobstart, command, {
    cwd = chat.cwd,
    stdout_buffered = true,
    stderr_buffered = true,
    on_stdout = collect,
    on_stderr = collect,
    on_exit = function(_, code)
      chat.job, chat.writes = nil, nil
      local said = (output.stdout or "") .. (output.stderr or "")
      done(code, output.stdout or "", said == "" and ("ast-lens ended with " .. code) or output.stderr or "")
    end,
  })
  if not started or job <= 0 then
    return window.append(("Cannot run %s; install it, or set g:ast_lens_command."):format(command[1]))
  end
  chat.job = job
  if input then
    vim.fn.chansend(job, input)
  end
  vim.fn.chanclose(job, "stdin")
end

local function show_plan(chat, json)
  local is_json, plan = pcall(vim.json.decode, json)
  if not is_json then
    return window.append(json)
  elseif plan.diff == "" then
    return window.append("Nothing to change.")
  end
  local parts = { "````diff\n" .. plan.diff .. "````" }
  for _, problem in ipairs(plan.verdict.errors) do
    table.insert(parts, ("- %s:%s: %s"):format(problem.path, problem.line, problem.message))
  end
  for _, warning in ipairs(plan.warnings) do
    table.insert(parts, "- warning: " .. warning)
  end
  chat.plan = plan.verdict.accepted and json or nil
  local verdict = chat.plan and "Accepted at level %s. Press a to write it."
    or "Rejected at level %s. Nothing was written; press r to ask again."
  table.insert(parts, verdict:format(plan.verdict.level))
  window.append(table.concat(parts, "\n"))
end

local function send(chat, question, replaces)
  local args = { "ask" }
  vim.list_extend(args, vim.g.ast_lens_agent and { "--agent", vim.g.ast_lens_agent } or {})
  vim.list_extend(args, replaces and { "--replace", "--format", "json" } or {})
  -- Until there is an answer, the project's last ask is some other conversation.
  vim.list_extend(args, chat.is_answered and { "--continue", "--" } or { "--", chat.path, chat.lines })
  table.insert(args, question)
  window.append("## " .. question)
  if replaces then
    chat.plan = nil
  end
  run(chat, args, nil, function(_, stdout, stderr)
    if chat ~= current then
      return
    end
    chat.is_answered = chat.is_answered or stdout ~= ""
    if replaces then
      show_plan(chat, stdout)
    else
      window.append(stdout)
    end
    window.append(stderr)
  end)
end

local function with_question(given, replaces, use)
  if given ~= "" then
    return use(given)
  end
  vim.ui.input({ prompt = replaces and "Change it how? " or "Ask: " }, function(typed)
    if typed and typed ~= "" then
      use(typed)
    end
  end)
end

local function idle_chat()
  if not current then
    complain("there is no conversation; start one with :AskCode")
  elseif current.job then
    complain("still working; wait, or stop it with :AskCodeClose")
  elseif is_unsaved(current.source) then
    complain("the buffer has unsaved changes; :write or undo them first")
  else
    return current
  end
end

function M.follow_up(given, replaces)
  with_question(given, replaces, function(question)
    local chat = idle_chat()
    if chat then
      send(chat, question, replaces)
    end
  end)
end

--- `lines` is "START-END", or nil for the whole file. In the window it is a follow-up.
function M.ask(given, lines, replaces)
  if window.is_current() then
    return M.follow_up(given, replaces)
  end
  local source = vim.api.nvim_get_current_buf()
  local path = vim.fn.resolve(vim.api.nvim_buf_get_name(source))
  if vim.bo[source].buftype ~= "" or vim.fn.filereadable(path) == 0 or is_unsaved(source) then
    return complain("it reads the file on disk, and this buffer is unsaved; :write it first")
  end
  local tick = vim.api.nvim_buf_get_changedtick(source)
  vim.cmd("checktime " .. source)
  if tick ~= vim.api.nvim_buf_get_changedtick(source) then
    return complain("the file had changed on disk, and is now reloaded; select again")
  end
  with_question(given, replaces, function(question)
    abandon()
    window.open("# " .. vim.fn.fnamemodify(path, ":~:.") .. (lines and " " .. lines or ""), abandon)
    window.append("f: follow up, r: replace, a: accept, q: close")
    current = { source = source, path = path, lines = lines, cwd = vim.fn.fnamemodify(path, ":h") }
    send(current, question, replaces)
  end)
end

local function reload(buffer)
  if is_unsaved(buffer) then
    complain("the file was written, but the buffer changed meanwhile; :edit! loads the file")
  elseif vim.api.nvim_buf_is_loaded(buffer) then
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd("silent edit")
    end)
  end
end

function M.accept()
  local chat = idle_chat()
  if not chat then
    return
  elseif not chat.plan then
    return complain("there is no accepted plan; ask for one with :AskCodeReplace")
  end
  local plan = chat.plan
  chat.plan, chat.writes = nil, true
  run(chat, { "op", "apply!", "-" }, plan, function(code, stdout, stderr)
    if code == 0 then
      reload(chat.source)
    end
    if chat == current then
      window.append(stdout .. stderr)
    else
      vim.notify(stdout .. stderr)
    end
  end)
end

M.close = window.close

function M.is_busy()
  return current ~= nil and current.job ~= nil
end

return M
