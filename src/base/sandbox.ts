// Codex's sandbox, which it announces to the commands that it runs there.

export const isInCodexSandbox = (): boolean =>
  Boolean(process.env.CODEX_SANDBOX || process.env.CODEX_SANDBOX_NETWORK_DISABLED);

/** On Linux it denies the calls that a Node child makes on its stdio, which are sockets, and so leaves them empty. */
export const deniesSockets = (): boolean => process.platform === "linux" && isInCodexSandbox();

export const howToGetAccess = (): string =>
  isInCodexSandbox()
    ? "Codex's sandbox needs it in sandbox_workspace_write.writable_roots: run `ast-lens install --agent codex --sandbox-writes` outside the sandbox, or ask to run this command there"
    : "make that folder writable, or in a sandbox, ask to run this command outside it";
